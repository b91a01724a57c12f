-- Reports each event to its player as a message.
local function add_command(name, run, role)
  game.add_command { name = name, parameters = "WORD", help = "a test", role = role or "visitor",
                     run = run }
end

local function report_close(event) event.player:send_message("closed") end

game.add_listener("block_use", function(event)
  event.player:show_form { title = "Crate", cell = event.cell, on_close = report_close, elements = {
    { type = "inventory", owner = "block" },
    { type = "inventory", text = "You carry" } } }
end, { block = "crate" })

local function show_bench(event)
  event.player:show_form { title = "Bench", elements = { { type = "recipes", station = "bench" } } }
end

local function show_options(player, first_element)
  local elements = {
    { type = "text", id = "name", text = "Name", max_length = 5 },
    { type = "checkbox", id = "loud", text = "Loud" },
    { type = "slider", id = "speed", text = "Speed", min = 1, max = 2, step = 0.1 },
    { type = "list", id = "side", options = { "Left", "Right" } },
    { type = "row", elements = {
      { type = "button", id = "ok", text = "OK", close = true },
      { type = "button", id = "never", text = "Never", disabled = true } } },
  }
  if first_element then table.insert(elements, 1, first_element) end
  player:show_form { title = "Options", elements = elements, on_submit = function(event)
    local values = event.values
    event.player:send_message(
      ("%s %s %s %s %s"):format(event.id, values.name, values.loud, values.speed, values.side))
  end }
end

add_command("bench", show_bench)
add_command("options", function(event) show_options(event.player) end)
add_command("extend", function(event)
  show_options(event.player, { type = "button", id = "new", text = "New" })
end)
add_command("fail", function(event)
  event.player:show_form { elements = { { type = "label" } } }
end)
add_command("echo", function(event)
  if #event.arguments ~= 1 then return false end
  event.player:send_message(event.arguments[1])
end)
add_command("shout", function(event) game.broadcast(event.arguments[1]) end, "admin")

game.add_key { name = "bench", title = "Bench", key = "K", on_press = show_bench }
game.add_key { name = "wave", title = "Wave", key = "W", on_press = function(event)
  event.player:send_message("waved")
end }

game.add_listener("chat", function(event) return event.text ~= "secret" end)

game.add_listener("tick", function()
  for _, player in ipairs(game.get_players()) do
    player:set_hud("health", { type = "icons", value = 7.5 })
  end
end)
