// Typesets the blocks of report/document.py. Their strings are shown as they are.

#let widest = 7in // the text, of two columns
#let column = 3.35in
#let unbroken-rows = 20

#let placed(floating, wide) = if floating { if wide { (placement: bottom, scope: "parent") } else { (placement: top) } }

#let picture(block, floating) = {
  // Figures may be sized for an author's own paper, which need not be as small as this one.
  let drawn = context {
    let natural = measure(image(block.name + ".pdf", width: block.inches * 1in))
    let shrink = calc.min(1, widest / natural.width, 9in / natural.height)
    image(block.name + ".pdf", width: natural.width * shrink)
  }
  figure(drawn, caption: block.caption, ..placed(floating, block.inches * 1in > column))
}

// The rows under one name stay on one page. A longer group is cut, and its name repeated.
#let grouped-cells(rows, most) = {
  let groups = ()
  for (name, ..rest) in rows {
    if name != "" or groups == () { groups.push((name: name, rows: ())) }
    groups.last().rows.push(rest)
  }
  let shown(cell) = if type(cell) == str { cell } else { strong(cell.bold) }
  for (name, rows) in groups {
    for part in rows.chunks(most) {
      (table.cell(rowspan: part.len(), breakable: false, shown(name)), ..part.flatten().map(shown))
    }
  }
}

#let tabulated(block, floating) = {
  let lines = block.rows.map(row => 1 + calc.floor(row.filter(c => type(c) == str).map(str.len).sum(default: 0) / 110))
  let breaks = not floating and block.rows.len() > unbroken-rows
  let together = if breaks { calc.ceil(unbroken-rows / calc.max(..lines)) } else { block.rows.len() }
  let upper = ()
  for (group, span) in block.groups {
    upper.push(table.cell(colspan: span, align: center, strong(group)))
  }
  let body = table(
    columns: block.columns.len(),
    align: block.columns.map(column => top + if column.numeric { right } else { left }),
    stroke: none,
    inset: (x: 0.47em, y: 2.2pt),
    table.header(
      table.hline(stroke: 0.7pt),
      ..upper,
      ..block.columns.map(column => strong(column.heading)),
      table.hline(stroke: 0.4pt),
    ),
    ..grouped-cells(block.rows, together),
    table.hline(stroke: 0.7pt),
  )
  let sized = {
    set par(justify: false)
    set text(size: 8.5pt, number-width: "tabular")
    context {
      // Wrapping makes narrow columns collide, so a table that almost fits gets smaller type.
      // One with long text wraps better.
      let fit = 0.99 * widest / measure(body).width
      let smallest = if block.rows.flatten().any(c => type(c) == str and c.len() > 40 and " " in c) { 0.8 } else { 0.65 }
      set text(size: fit * 1em) if smallest < fit and fit < 1
      body
    }
  }
  figure(sized, kind: table, caption: block.caption, ..placed(floating, true))
}

// Sets the blocks `key` of a section. Its first paragraph refers to all its figures and tables,
// as they float or are in the appendix. `id` is unique in the paper.
#let blocks(section, id, key, floating: false) = {
  let tag(key, at) = label((id, key, str(at)).join("-"))
  let tags = ("blocks", "more")
    .map(key => section.at(key).enumerate().filter(((_, block)) => block.kind in ("figure", "table")).map(((at, _)) => tag(key, at)))
    .flatten()
  let see = if key == "blocks" and tags.len() in range(1, 7) [
    See #tags.map(ref).join(", ", last: " and ").
  ]
  let all = section.at(key)
  let first = all.position(block => block.kind == "paragraph")
  if first == none { see }
  for (at, block) in all.enumerate() {
    if block.kind == "paragraph" { par(block.text + if at == first { see }) }
    if block.kind == "bullets" { list(..block.items) }
    if block.kind == "figure" [#picture(block, floating)#tag(key, at)]
    if block.kind == "table" {
      show figure: set std.block(breakable: not floating and block.rows.len() > unbroken-rows)
      [#tabulated(block, floating)#tag(key, at)]
    }
  }
}
