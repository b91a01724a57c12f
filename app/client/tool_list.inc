// Every tool, in the palette's order within each group. The includer defines TOOL(name).

// GROUP_BUILD
TOOL(tool_place)
TOOL(tool_inset)
TOOL(tool_line)
TOOL(tool_wall)
TOOL(tool_floor)
TOOL(tool_walls)
TOOL(tool_gabled_roof)
TOOL(tool_hipped_roof)
TOOL(tool_box)
TOOL(tool_cylinder)
TOOL(tool_dome)
TOOL(tool_arch)
TOOL(tool_symmetry)

// GROUP_SCULPT
TOOL(tool_dig)
TOOL(tool_smooth)
TOOL(tool_flatten)
TOOL(tool_paint)
TOOL(tool_span)

// GROUP_LANDSCAPE: ground and plants
TOOL(tool_raise)
TOOL(tool_roughen)
TOOL(tool_erode)
TOOL(tool_plant)
TOOL(tool_stamp)
TOOL(tool_path)
TOOL(tool_road)
TOOL(tool_bridge)
TOOL(tool_tunnel)
TOOL(tool_river)

// GROUP_LANDSCAPE: water
TOOL(tool_fill_basin)

// GROUP_SELECTION
TOOL(tool_select)
TOOL(tool_fill)
TOOL(tool_replace)
TOOL(tool_hollow)
TOOL(tool_clear)
TOOL(tool_deselect)
TOOL(tool_connected)
TOOL(tool_move)
TOOL(tool_stack)
TOOL(tool_carve)
TOOL(tool_to_ground)
TOOL(tool_to_blocks)
TOOL(tool_copy)
TOOL(tool_cut)
TOOL(tool_paste)

// GROUP_SCREENS
TOOL(tool_history)
TOOL(tool_import)
TOOL(tool_export)
TOOL(tool_blueprints)
TOOL(tool_save_blueprint)
TOOL(tool_map)
TOOL(tool_photo)
