"""The bundled tagger, which comes in through the same hook as anyone's."""

from semshift.hookspecs import RegisterTagger, hookimpl


@hookimpl
def register_taggers(register: RegisterTagger) -> None:
    from semshift.text.context_tagger import ContextTagger

    register("context", ContextTagger)
