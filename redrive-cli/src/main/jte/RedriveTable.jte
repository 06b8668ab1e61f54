@import dev.backstop.cli.text.HumanFormat
@import dev.backstop.triage.Redrive
@param java.util.List<Redrive> redrives
<table class="rows">
  <thead>
  <tr><th>Redrive</th><th>State</th><th>Progress</th><th>Operator</th><th class="number">Started</th></tr>
  </thead>
  <tbody>
  @for(Redrive redrive : redrives)
    <tr>
      <td class="main">
        <a class="row-link" href="/redrives/${redrive.id()}">Redrive ${redrive.id()} · ${redrive.consumer()}</a>
        <span class="muted small clamp">${redrive.reason()}</span>
      </td>
      <td class="lead">@template.Badge(redrive.state().label())</td>
      <td class="wide">
        <div class="verdicts">
          @template.Bar(BarSegment.of(redrive))
          <div>
            <span><b>${HumanFormat.number(redrive.processed())}</b> of ${HumanFormat.number(redrive.total())} processed</span>
            @if(redrive.failed() > 0)<span class="unsafe"><b>${HumanFormat.number(redrive.failed())}</b> failed again</span>@endif
          </div>
        </div>
      </td>
      <td data-label="By"><span class="key">${redrive.operator()}</span></td>
      <td class="number muted">@template.Time(redrive.startedAt())</td>
    </tr>
  @endfor
  </tbody>
</table>
