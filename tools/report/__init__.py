"""A verdict as one self-contained HTML page."""

from tools.report.page import replacing_report, write_report

__all__ = ["replacing_report", "write_report"]
