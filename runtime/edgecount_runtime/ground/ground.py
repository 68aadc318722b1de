from edgecount_runtime.ground.plane import GroundPlane as Ground

__all__ = ["Ground"]
