"""A verdict as one self-contained HTML page."""

from tools.report.page import write_report

__all__ = ["write_report"]
