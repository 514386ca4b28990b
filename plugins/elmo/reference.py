"""The same layers from simple-elmo, the library that the aryzhova team used."""

import json
import logging
import os
import shutil
from collections.abc import Sequence

import numpy as np
import torch

from semshift import SemshiftError

from .archive import Archive
from .network import Piece

BATCH = 32


class SimpleElmo:
    def __init__(self, archive: Archive) -> None:
        os.environ["TF_USE_LEGACY_KERAS"] = "1"
        os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
        try:
            import simple_elmo
            import tensorflow
        except ImportError as error:
            raise SemshiftError(
                'this engine needs simple-elmo. In the checkout, run: pip install ".[simple-elmo]"'
            ) from error
        tf = tensorflow.compat.v1
        # It exits on the 261 that training leaves in options.json.
        options = archive.options | {"char_cnn": archive.options["char_cnn"] | {"n_characters": 262}}
        with tf.Graph().as_default(), archive.weights_file() as weights, archive.temporary_folder() as folder:
            (folder / "options.json").write_text(json.dumps(options), encoding="utf-8")
            shutil.copy(weights, folder / "model.hdf5")
            self.model = simple_elmo.ElmoModel()
            self.model.logger.setLevel(logging.WARNING)
            self.model.load(str(folder), max_batch_size=BATCH)
            self.session = tf.Session()
            self.session.run(tf.global_variables_initializer())
            # The LSTM states are the only variables that it leaves unnamed.
            self.reset = tf.variables_initializer([v for v in tf.global_variables() if "/Variable" in f"/{v.name}"])

    def layers(self, pieces: Sequence[Piece]) -> torch.Tensor:
        found = {}
        order = sorted(range(len(pieces)), key=lambda index: len(pieces[index].tokens))
        for first in range(0, len(order), BATCH):
            batch = order[first : first + BATCH]
            self.session.run(self.reset)  # Else each batch would start from the state that the last one left.
            ids = self.model.batcher.batch_sentences([list(pieces[index].tokens) for index in batch])
            layers = self.session.run(
                self.model.sentence_embeddings_op["lm_embeddings"], {self.model.sentence_character_ids: ids}
            )
            for index, sentence in zip(batch, layers, strict=True):
                found[index] = sentence[:, pieces[index].start : pieces[index].end].swapaxes(0, 1).copy()
        return torch.from_numpy(np.concatenate([found[index] for index in range(len(pieces))]))
