-- Builds records and trees, and leaves them to the collector.
local function tree(depth)
  return depth == 0 and {} or { tree(depth - 1), tree(depth - 1) }
end

local total = 0
for _ = 1, 4 do
  local records, names = {}, {}
  for n = 1, 100000 do
    records[n] = { id = n, name = "item " .. n * 7919 % 100003, text = ("word "):rep(n % 40) }
    names[n] = records[n].name
  end
  total = total + #table.concat(names, ",") + #tree(16)
end
print(total)
