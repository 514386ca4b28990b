"""`semshift train wic`: from labelled files to an adapter file."""

from pathlib import Path

from semshift import Job, SemshiftError
from semshift.kit import PackedBert, TransformerEncoder, TransformerOptions, cache_key, counted, log, read_lemmas

from .adapter import encoder_source, save_adapter
from .examples import is_held_out, read_examples
from .fit import fit
from .options import TrainingOptions
from .teaching import taught_groups


def train_adapter(job: Job, options: TrainingOptions) -> Path:
    output = job.output or Path("wic.safetensors")
    excluded = read_lemmas(options.exclude)
    pairs, senses = read_examples(job.inputs, excluded)
    pairs = [pair for pair in pairs if not is_held_out(pair.word, options.held_out)]
    senses = [word for word in senses if not is_held_out(word.word, options.held_out)]
    if not pairs and not any(len(word.usages) > 1 for word in senses):
        raise SemshiftError(
            "there is nothing to learn from. Pass DWUG folders, or tables with word, sense and context."
        )
    if options.frozen >= options.layer:
        raise SemshiftError(f"-o frozen={options.frozen} leaves none of {options.layer} layers to train. Lower it.")
    source = encoder_source(options.encoder)
    encoder = TransformerEncoder(source, TransformerOptions(layer=options.layer), options.revision)
    files, layer = encoder.files, encoder.layer
    if not PackedBert.fits(files):
        raise SemshiftError(
            f"{options.encoder} is not a BERT or RoBERTa model in safetensors. Pass -o encoder= one that is."
        )
    log.info(f"Training on {counted(len(pairs), 'judged pair')} and the senses of {counted(len(senses), 'word')}.")
    taught = taught_groups(job, options, excluded) if options.teacher else []
    # Named by all that the run depends on, so that it resumes only itself.
    run = cache_key(files.revision, options.model_dump(exclude={"device"}), pairs, senses, taught).hex()[:12]
    checkpoint = output.with_name(f"{output.name}.{run}.checkpoint")
    tensors = fit(encoder, pairs, senses, taught, options, checkpoint)
    base: dict[str, object] = {"revision": files.revision if files.downloaded else None}
    if isinstance(source, str) and not files.downloaded:
        base["encoder"] = str(files.folder.resolve())
    settings = options.model_dump(exclude={"device", "exclude"}) | base | {"layer": layer}
    save_adapter(output, {name: tensor.numpy() for name, tensor in tensors.items()}, settings)
    checkpoint.unlink(missing_ok=True)
    return output
