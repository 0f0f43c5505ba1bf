trundle_part(formats
  SOURCES
    input_file.cpp text_file.cpp line_reader.cpp cells.cpp
    sphere_file.cpp sphere_rows.cpp sphere_table.cpp table_header.cpp lammps_data.cpp lammps_dump.cpp
    mesh_file.cpp
    output_file.cpp csv_writer.cpp vtk_writer.cpp
  USES trundle_base trundle_units)
