@import dev.backstop.cli.text.HumanFormat
@import dev.backstop.triage.AuditEntry
@param java.util.List<AuditEntry> entries
<table class="rows">
  <thead>
  <tr><th>Change</th><th>Reason</th><th class="number">Messages</th><th>Who and when</th></tr>
  </thead>
  <tbody>
  @for(AuditEntry entry : entries)
    <tr>
      <td class="lead">@template.Badge(entry.action().label())</td>
      <td class="main">${entry.reason()}<p class="muted small"><a href="${Selection.ALL.with("consumer", entry.consumer()).at("/audit")}">${entry.consumer()}</a> · ${entry.detail()}</p></td>
      <td class="number" data-label="Messages">${HumanFormat.number(entry.count())}</td>
      <td><span class="key" title="${entry.operator()}">${entry.operator()}</span> <span class="key muted" title="The database role ${entry.databaseUser()}">as ${entry.databaseUser()}</span><p class="muted small">${HumanFormat.time(entry.at())}</p></td>
    </tr>
  @endfor
  </tbody>
</table>
