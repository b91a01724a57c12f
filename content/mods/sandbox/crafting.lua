-- The crafting form. A mod adds recipes with pack.recipe, and stations with this module.
local crafting = {}

-- Shows `form.stations`, an array of { name =, title = }, as tabs. A station with no `name` has the
-- recipes that need none. `form` also has a `title`, and may have a `cell`.
function crafting.show_form(player, form, selected_index)
    selected_index = selected_index or 1
    local tabs = {}
    for index, station in ipairs(form.stations) do
        tabs[index] = { type = "button", id = tostring(index),
            text = (index == selected_index and "• " or "") .. station.title }
    end
    local name = form.stations[selected_index].name
    local elements = { { type = "recipes", station = name, exclusive = name ~= nil } }
    if #tabs > 1 then
        table.insert(elements, 1, { type = "row", elements = tabs })
    end
    player:show_form { title = form.title, cell = form.cell, elements = elements,
        on_submit = function(event) crafting.show_form(player, form, tonumber(event.id)) end }
end

-- Adds the tab { name =, title = } to the form that the crafting key opens.
function crafting.add_station(station)
    game.emit("sandbox:set_station", station)
end

-- Removes a tab from that form: "workbench", "kiln" or an added one.
function crafting.remove_station(name)
    game.emit("sandbox:set_station", { name = name })
end

return crafting
