// Typesets the blocks of report/document.py. Their strings are shown as they are.

#let overhang = 0.6in // wide figures and tables reach this far into each margin
#let column-inches = 3.5

#let picture(block) = {
  // Figures may be sized for an author's own paper, which need not be as small as this one.
  let drawn = context {
    let natural = measure(image(block.name + ".pdf", width: block.inches * 1in))
    let shrink = calc.min(1, 7in / natural.width, 9in / natural.height)
    image(block.name + ".pdf", width: natural.width * shrink)
  }
  if block.inches > column-inches {
    figure(pad(x: -overhang, drawn), caption: block.caption)
  } else {
    set par(justify: false)
    show figure: it => std.block(breakable: false, grid(
      columns: (auto, 1fr), gutter: 1.5em, align: (left, left + bottom), it.body, it.caption,
    ))
    figure(drawn, caption: block.caption)
  }
}

#let tabulated(block) = {
  let upper = ()
  for (group, span) in block.groups {
    upper.push(table.cell(colspan: span, align: center, strong(group)))
  }
  let body = table(
    columns: block.columns.len(),
    align: block.columns.map(column => if column.numeric { right } else { left }),
    stroke: none,
    inset: (x: 4pt, y: 2.2pt),
    table.header(
      table.hline(stroke: 0.7pt),
      ..upper,
      ..block.columns.map(column => strong(column.heading)),
      table.hline(stroke: 0.4pt),
    ),
    ..block.rows.flatten(),
    table.hline(stroke: 0.7pt),
  )
  show figure: set std.block(breakable: block.rows.len() > 25)
  show table: set par(justify: false)
  show table: set text(number-width: "tabular")
  // The block is as wide as the text, so that the padding reaches into the margins.
  let wide = std.block(width: 100%, pad(x: -overhang, text(size: 8.5pt, body)))
  figure(wide, kind: table, caption: block.caption)
}

#let blocks(all) = for block in all {
  if block.kind == "paragraph" { par(block.text) }
  if block.kind == "bullets" { list(..block.items) }
  if block.kind == "figure" { picture(block) }
  if block.kind == "table" { tabulated(block) }
}
