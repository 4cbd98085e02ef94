"""A single-screw extruder: our own model, from textbook theory, of Gaspar-Cunha and Vieira's section 6."""

from paretonet.extruder.model import Extruder, OperatingPoint
from paretonet.extruder.problem import extruder_problem
from paretonet.extruder.settings import Machine, Operation, Polymer

__all__ = ["Extruder", "Machine", "OperatingPoint", "Operation", "Polymer", "extruder_problem"]
