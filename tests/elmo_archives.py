import numpy as np
from semshift.plugins.elmo.archive import write_archive
from semshift.plugins.elmo.network import lstm_name

FULL_SIZE = {
    "dim": 2048,
    "projection": 512,
    "embedding": 16,
    "filters": ((1, 32), (2, 32), (3, 64), (4, 128), (5, 256), (6, 512), (7, 1024)),
}


def random_archive(path, dim=24, projection=8, filters=((1, 4), (2, 6), (5, 10)), embedding=4):
    """An archive laid out as the paper's models are, with the 261 characters that training leaves."""
    chance = np.random.default_rng(0)
    size = sum(count for _, count in filters)
    shapes = {"char_embed": (261, embedding), "CNN_proj/W_proj": (size, projection), "CNN_proj/b_proj": (projection,)}
    for place, (width, count) in enumerate(filters):
        shapes |= {f"CNN/W_cnn_{place}": (1, width, embedding, count), f"CNN/b_cnn_{place}": (count,)}
    for one, other in np.ndindex(2, 2):
        part, cell = ("carry", "transform")[other], lstm_name(one, other)
        shapes |= {f"CNN_high_{one}/W_{part}": (size, size), f"CNN_high_{one}/b_{part}": (size,)}
        shapes |= {
            f"{cell}/W_0": (2 * projection, 4 * dim),
            f"{cell}/B": (4 * dim,),
            f"{cell}/W_P_0": (dim, projection),
        }
    options = {
        "lstm": {
            "dim": dim,
            "projection_dim": projection,
            "n_layers": 2,
            "cell_clip": 3,
            "proj_clip": 3,
            "use_skip_connections": True,
        },
        "char_cnn": {
            "embedding": {"dim": embedding},
            "filters": filters,
            "n_highway": 2,
            "n_characters": 261,
            "max_characters_per_token": 50,
            "activation": "relu",
        },
    }
    scales = {
        name: 1.0 if name == "char_embed" else 1.5 / np.sqrt(np.prod(shape[:-1]) if len(shape) > 1 else 100)
        for name, shape in shapes.items()
    }
    write_archive(
        path,
        options,
        {name: chance.standard_normal(shape, np.float32) * np.float32(scales[name]) for name, shape in shapes.items()},
    )
    return str(path)
