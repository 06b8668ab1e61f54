@import dev.backstop.cli.text.HumanFormat
@import dev.backstop.triage.AuditEntry
@param java.util.List<AuditEntry> entries
<table class="rows">
  <thead>
  <tr><th>Change</th><th>Reason</th><th class="number">Dead letters</th><th>Consumer</th><th>Operator</th><th class="number">When</th></tr>
  </thead>
  <tbody>
  @for(AuditEntry entry : entries)
    <tr>
      <td class="lead">@template.Badge(entry.action().label())</td>
      <td class="main">${entry.reason()}<p class="muted small">${entry.detail()}</p></td>
      <td class="number" data-label="Dead letters">${HumanFormat.number(entry.count())}</td>
      <td><a href="${Selection.ALL.with("consumer", entry.consumer()).at("/audit")}">${entry.consumer()}</a></td>
      <td data-label="By"><span class="key" title="${entry.operator()}">${entry.operator()}</span><p class="muted small desktop">role ${entry.databaseUser()}</p></td>
      <td class="number muted">${HumanFormat.time(entry.at())}</td>
    </tr>
  @endfor
  </tbody>
</table>
