"""The rule that a disagreement breaks, in a sentence."""

from conformance.judge.mismatch import Aspect
from conformance.trace.step import Step

_BY_ASPECT = {
    Aspect.HASH: "A hash covers every pixel, SCB and palette word, and nothing else.",
    Aspect.OWN_RUN: "The stage holds what the jl calls drew, from any kind of buffer, and no more.",
    Aspect.FILE: "A saved file is 32,000 bytes of pixels, 200 SCBs and 512 bytes of palettes.",
    Aspect.DISPLAY: "Once a present has landed, the display shows the frame that was presented.",
    Aspect.BLANKS: "A present waits only for a pending flip, or on DOS for new colours.",
    Aspect.MEMORY: "A call keeps to its buffers and heap blocks, and leaves a source as it was.",
    Aspect.LEAK: "Calls that are repeated do not take more and more memory or open files.",
    Aspect.SANITIZER: "A call with legal arguments does nothing that C leaves undefined.",
    Aspect.CRASH: "A call with legal arguments returns.",
    Aspect.HANG: "A call with legal arguments returns.",
}


def rule_broken(step: Step | None, aspect: Aspect) -> str:
    if step and step.row.source and aspect is Aspect.CRASH:
        return "A paste returns, and reads no further than byte (h - 1) * stride + w - 1."
    return (
        _BY_ASPECT.get(aspect) or (step and step.row.rule) or "A call changes only what it names."
    )
