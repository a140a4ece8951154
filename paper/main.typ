// pqcycles writes run.json and the figures beside a copy of these files. No result is typed here.
#import "blocks.typ": blocks, widest
#let run = json("run.json")
#let measured = run.protocol.has_samples // or else the method was not ours

#set document(title: run.title, date: none)
#set page(paper: "a4", margin: (x: (210mm - widest) / 2, y: 0.8in), numbering: "1", columns: 2)
#set columns(gutter: 0.3in)
#set text(font: "Libertinus Serif", size: 10pt, lang: "en", region: "gb", hyphenate: false)
#set par(justify: true, justification-limits: (tracking: (min: -0.01em, max: 0.02em)), leading: 0.55em, spacing: 0.95em)
#set heading(numbering: "1.1")
#show heading: set par(justify: false)
#show heading: set block(above: 1.4em, below: 0.8em)
#show heading.where(level: 1): set text(size: 12pt)
#show heading.where(level: 2): set text(size: 10.5pt)
#show title: set text(size: 17pt)
#show regex("\\b[A-Z]+(-[A-Z]+)+(-\\d+)?\\b"): box // a scheme's name stays on one line
#show regex("\\B-[A-Za-z]\\w*"): box // and so does a flag
#show regex("\\w{28,}"): word => word.text.clusters().chunks(14).map(array.join).join(sym.zws)
#show figure: set block(spacing: 1.5em)
#show figure.where(kind: table, placement: none): set block(breakable: true)
#show figure.where(kind: table): set figure.caption(position: top)
#show figure.caption: it => block(width: 100%, breakable: false, sticky: it.position == top, align(left, text(size: 9pt)[
  #strong[#it.supplement #context it.counter.display(it.numbering).] #it.body
]))

// Notices quote settings in backticks, as they do in the terminal.
#let notices(texts) = {
  show regex("`[^`]+`"): quoted => raw(quoted.text.slice(1, -1))
  list(..texts)
}

#let heading-of-paper = align(center)[
  #set par(justify: false)
  #title()
  Study ‘#run.study’, made from #if measured [its raw samples] else [imported results] by pqcycles #run.version
]

#let sections(part) = for (number, section) in run.results.enumerate() {
  if section.part == part {
    heading(level: 2, section.heading)
    blocks(section, str(number), "blocks", floating: true)
  }
}

// Advice is for whoever runs the study, so the paper leaves it out.
#let stated(notice) = (notice.headline + " " + notice.facts).trim()
#let all-warnings = run.notices.filter(notice => notice.level == "warning").map(stated)
#let first-page = range(all-warnings.len() + 1).filter(n => all-warnings.slice(0, n).map(str.len).sum(default: 0) < 1200).last()
#let later = all-warnings.slice(first-page)
#let notes = later + run.notices.filter(notice => notice.level == "note").map(stated) + run.notes

// Above the abstract, so that nobody reads a number before its warning.
#let warnings = block(width: 100%, inset: 8pt, stroke: 1pt + rgb("#d55e00"), fill: rgb("#fdf3ec"))[
  #set text(size: 9pt)
  *Warning: read this before the numbers.*
  #if later.len() > 0 [#link(<notes>)[The notes at the end] have further warnings.]
  #notices(all-warnings.slice(0, first-page))
]

// As the first float, it keeps every figure below it.
#place(top, float: true, scope: "parent", clearance: 1em, block(width: 100%, {
  heading-of-paper
  if all-warnings.len() > 0 { warnings }
  pad(x: 0.6in, y: 0.6em, text(size: 9.5pt, par[*Abstract.* #run.abstract.join(" ")]))
}))

#if run.introduction.len() > 0 [
  = Introduction
  #for paragraph in run.introduction { par(paragraph) }
]

#if run.timed [
  = Results
  #sections("results")
  #sections("replication")
]

#let about = if measured [Platform and code] else [Where the numbers come from]
= #about
#blocks(run.platform, "platform", "blocks")

#if run.timed and measured [
  #include "method.typ"
  #include "limits.typ"
]

#if run.references.len() > 0 [
  #heading(numbering: none)[References]
  #set text(size: 9pt)
  #enum(numbering: "[1]", ..run.references)
]

#if notes.len() > 0 [
  #heading(numbering: none)[Notes on this run] <notes>
  #set text(size: 9pt)
  #notices(notes)
]

#set page(columns: 1)
#set heading(numbering: (..numbers) => "A." + str(numbers.pos().last()), supplement: [Appendix])
#counter(heading).update(0)
#let appendix = {
  for (number, section) in run.results.enumerate() {
    let keys = if section.part == "appendix" { ("blocks", "more") } else if section.more != () { ("more",) }
    if run.timed and keys != none {
      heading(level: 2, section.heading)
      for key in keys { blocks(section, str(number), key) }
    }
  }
  if run.platform.more != () {
    heading(level: 2, about)
    blocks(run.platform, "platform", "more")
  }
}
#if appendix != none [
  #heading(numbering: none)[Appendix]
  #appendix
]
