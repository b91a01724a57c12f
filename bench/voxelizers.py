"""The peers of the mesh voxelizer.

Its argument is a binary STL file, in the unit of a cell. For each line of input, which names a
peer, it voxelizes the mesh once, and answers with the CPU seconds taken and a cell count.
"""

import importlib
import sys
import time
from collections.abc import Callable
from typing import Any

# These modules ship no type information.
numpy = importlib.import_module("numpy")

Run = Callable[[], Callable[[], int]]  # voxelizes, and returns a function that counts the cells


def prepare_openvdb(points: Any, triangles: Any) -> Run:
    grid_type = importlib.import_module("pyopenvdb").FloatGrid

    def run() -> Callable[[], int]:
        grid = grid_type.createLevelSetFromPolygons(points, triangles)
        return lambda: int(grid.activeVoxelCount())

    return run


def prepare_open3d(points: Any, triangles: Any) -> Run:
    open3d = importlib.import_module("open3d")
    mesh = open3d.geometry.TriangleMesh(
        open3d.utility.Vector3dVector(points), open3d.utility.Vector3iVector(triangles)
    )

    def run() -> Callable[[], int]:
        grid = open3d.geometry.VoxelGrid.create_from_triangle_mesh(mesh, 1)
        return lambda: len(grid.get_voxels())

    return run


def prepare_vtk(points: Any, triangles: Any) -> Run:
    vtk = importlib.import_module("vtk")
    arrays = importlib.import_module("vtkmodules.util.numpy_support")
    vtk.vtkSMPTools.SetBackend("Sequential")
    mesh = vtk.vtkPolyData()
    mesh.SetPoints(vtk.vtkPoints())
    mesh.GetPoints().SetData(arrays.numpy_to_vtk(points, deep=True))
    mesh.SetPolys(vtk.vtkCellArray())
    indices = arrays.numpy_to_vtkIdTypeArray(triangles.astype("int64").ravel(), deep=True)
    mesh.GetPolys().SetData(3, indices)
    last = int(points.max())

    def run() -> Callable[[], int]:
        stencil = vtk.vtkPolyDataToImageStencil()
        stencil.SetInputData(mesh)
        stencil.SetOutputWholeExtent(0, last, 0, last, 0, last)
        image = vtk.vtkImageStencilToImage()
        image.SetInputConnection(stencil.GetOutputPort())
        image.Update()
        scalars = image.GetOutput().GetPointData().GetScalars()
        return lambda: int(numpy.count_nonzero(arrays.vtk_to_numpy(scalars)))

    return run


def main() -> None:
    peers = {"OpenVDB": prepare_openvdb, "Open3D": prepare_open3d, "VTK": prepare_vtk}
    record = [("normal", "V12"), ("corners", "V12", 3), ("attributes", "V2")]
    corners = numpy.fromfile(sys.argv[1], record, offset=84)["corners"].ravel()
    unique, indices = numpy.unique(corners, return_inverse=True)
    points = unique.view("float32").reshape(-1, 3)
    triangles = indices.astype("int32").reshape(-1, 3)
    while name := sys.stdin.readline().strip():
        run = peers[name](points, triangles)
        start = time.process_time()
        count_cells = run()
        print(time.process_time() - start, count_cells(), flush=True)


if __name__ == "__main__":
    main()
