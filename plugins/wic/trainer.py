"""`semshift train wic`: from labelled files to an adapter file."""

from pathlib import Path

from semshift import Job, SemshiftError
from semshift.kit import PackedBert, TransformerEncoder, TransformerOptions, cache_key, log, normalise, read_words

from .adapter import save_adapter
from .examples import read_examples
from .fit import fit
from .options import TrainingOptions
from .teaching import taught_groups


def train_adapter(job: Job, options: TrainingOptions) -> Path:
    output = job.output or Path("wic.safetensors")
    excluded = {normalise(word) for file in options.exclude.split(",") if file for word in read_words(file)}
    pairs, senses = read_examples(job.inputs, excluded)
    if not pairs and not any(len(word.usages) > 1 for word in senses):
        raise SemshiftError(
            "there is nothing to learn from. Pass DWUG folders, or tables with word, sense and context."
        )
    if options.frozen >= options.layer:
        raise SemshiftError(f"-o frozen={options.frozen} leaves none of {options.layer} layers to train. Lower it.")
    encoder = TransformerEncoder(options.encoder, TransformerOptions(layer=options.layer), options.revision)
    files, layer = encoder.files, encoder.layer
    if not PackedBert.fits(files):
        raise SemshiftError(
            f"{options.encoder} is not a BERT or RoBERTa model in safetensors. Pass -o encoder= one that is."
        )
    log.info(f"Training on {len(pairs):,} judged pairs and the senses of {len(senses):,} words.")
    taught = taught_groups(job, options, excluded) if options.teacher else []
    # Named by all that the run depends on, so that it resumes only itself.
    run = cache_key(files.revision, options.model_dump(exclude={"device"}), pairs, senses, taught).hex()[:12]
    checkpoint = output.with_name(f"{output.name}.{run}.checkpoint")
    tensors = fit(encoder, pairs, senses, taught, options, checkpoint)
    local = Path(options.encoder).expanduser().is_dir()
    base = {"encoder": str(files.folder.resolve()), "revision": None} if local else {"revision": files.revision}
    settings = options.model_dump(exclude={"device", "exclude"}) | base | {"layer": layer}
    save_adapter(output, {name: tensor.numpy() for name, tensor in tensors.items()}, settings)
    checkpoint.unlink(missing_ok=True)
    return output
