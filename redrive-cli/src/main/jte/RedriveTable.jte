@import dev.backstop.cli.text.HumanFormat
@import dev.backstop.cli.text.ReplayWords
@import dev.backstop.triage.Redrive
@param java.util.List<Redrive> redrives
<table class="rows">
  <thead>
  <tr><th>Replay</th><th>State</th><th>Progress</th><th>Operator</th><th class="number">Started</th></tr>
  </thead>
  <tbody>
  @for(Redrive redrive : redrives)
    !{ReplayWords.Counts names = ReplayWords.counts(redrive.kind());}
    <tr>
      <td class="main">
        <a class="row-link" href="${ReplayPages.address(redrive)}">${ReplayWords.name(redrive)} · ${redrive.consumer()}</a>
        <span class="muted small clamp">${redrive.reason()}</span>
      </td>
      <td class="lead">@template.Badge(redrive.state().label())</td>
      <td class="wide">
        <div class="verdicts">
          @template.Bar(BarSegment.of(redrive))
          <div>
            <span><b>${HumanFormat.number(redrive.processed())}</b> of ${HumanFormat.number(redrive.total())} ${names.processed()}</span>
            @if(redrive.failed() > 0)<span class="unsafe"><b>${HumanFormat.number(redrive.failed())}</b> ${names.failed()}</span>@endif
          </div>
        </div>
      </td>
      <td data-label="By"><span class="key">${redrive.operator()}</span></td>
      <td class="number muted">@template.Time(redrive.startedAt())</td>
    </tr>
  @endfor
  </tbody>
</table>
