"""The definition types. A new one is a class here, and its name in `BUILT_IN`."""

from adl.language.definition import Definition
from adl.language.types import audials, visuals, widgets

BUILT_IN: tuple[type[Definition], ...] = (
    visuals.Color,
    visuals.Mesh,
    visuals.BoxMeshGenerator,
    visuals.PlaneMeshGenerator,
    visuals.SphereMeshGenerator,
    visuals.PixelBuffer,
    visuals.FillOperation,
    visuals.CheckerboardFillOperation,
    visuals.Texture,
    visuals.Material,
    visuals.Model,
    audials.SampleBuffer,
    audials.DspStreamProvider,
    audials.SoundSourceNode,
    audials.StreamingSoundSourceNode,
    audials.Constant,
    audials.SineWave,
    audials.SawtoothWave,
    audials.WhiteNoise,
    audials.Gain,
    audials.LowPass,
    audials.Mix,
    widgets.Button,
    widgets.Label,
    widgets.StackPanel,
    widgets.SegmentedChoice,
    widgets.Slider,
    widgets.Toggle,
)
