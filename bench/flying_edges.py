"""The peer of the ground mesher: VTK's Flying Edges with normals, on one thread.

Its argument is a file that holds a cube of signed bytes. For each line of input it meshes them
once, and answers with the CPU seconds taken and the number of vertices.
"""

import importlib
import sys
import time


def main() -> None:
    # VTK ships no type information.
    core = importlib.import_module("vtkmodules.vtkCommonCore")
    data = importlib.import_module("vtkmodules.vtkCommonDataModel")
    filters = importlib.import_module("vtkmodules.vtkFiltersCore")
    core.vtkSMPTools.SetBackend("Sequential")

    with open(sys.argv[1], "rb") as file:
        samples = bytearray(file.read())
    side = round(len(samples) ** (1 / 3))
    scalars = core.vtkSignedCharArray()
    scalars.SetVoidArray(samples, len(samples), 1)
    image = data.vtkImageData()
    image.SetDimensions(side, side, side)
    image.GetPointData().SetScalars(scalars)

    mesher = filters.vtkFlyingEdges3D()
    mesher.SetInputData(image)
    mesher.SetValue(0, 0)
    mesher.ComputeNormalsOn()
    mesher.ComputeScalarsOff()
    while sys.stdin.buffer.readline():
        mesher.Modified()
        start = time.process_time()
        mesher.Update()
        print(time.process_time() - start, mesher.GetOutput().GetNumberOfPoints(), flush=True)


if __name__ == "__main__":
    main()
