"""A step's arguments as C takes them."""

import struct
from collections.abc import Mapping

from conformance.api.calls import CALLS
from conformance.api.description import Role
from conformance.subjects.outside.connection import Argument, Connection
from conformance.subjects.outside.files import file_name
from conformance.subjects.outside.portable import slack
from conformance.trace.buffers import FILLER, Transfer, paste_buffer
from conformance.trace.step import Step

_OUTPUT_SIZES = {Role.COLORS_OUT: 32, Role.DISPLAY_OUT: 128_000}


def c_arguments(step: Step, addresses: Mapping[int, int], connection: Connection) -> list[Argument]:
    values, arguments = step.named(), list[Argument]()
    for name, kind in CALLS[step.call].parameters.items():
        match kind.role:
            case Role.VALUE:
                arguments.append(values[name])
            case Role.SURFACE:
                arguments.append(addresses[values[name]])
            case Role.SLOT:
                arguments.append(file_name(values[name]))
            case Role.CONFIG:
                config = struct.pack(connection.config_format, 0, values[name], 0)
                arguments.append(("kept", config, 0))
            case Role.COLORS:
                words = struct.pack(f"{connection.byte_order}16H", *values[name])
                arguments.append(("input", words, 0))
            case Role.SOURCE:
                arguments.append(("input", paste_buffer(step).tobytes(), slack(step)))
            case Role.TARGET:
                arguments.append(("output", bytes([FILLER]) * Transfer.of(step).size, slack(step)))
            case Role.COLORS_OUT | Role.DISPLAY_OUT:
                arguments.append(("output", bytes([FILLER]) * _OUTPUT_SIZES[kind.role], 0))
    return arguments
