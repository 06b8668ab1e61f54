@param PageContext frame
@param Selection selection
@param java.util.List<String> consumers
@template.Layout(frame = frame, title = "Plan a redrive", section = "replays", content = @`
  <div class="narrow stack">
    @template.Stages(1)
    <header class="title">
      <div>
        <h1>Choose a consumer</h1>
        <p class="muted">A redrive belongs to one consumer, and this filter matches dead letters of ${consumers.size()}.</p>
      </div>
    </header>
    <ul class="card steps">
      @for(String consumer : consumers)
        <li><div><b>${consumer}</b></div><a class="button" href="${selection.with("consumer", consumer).at("/redrive")}" aria-label="Plan a redrive for ${consumer}">Plan a redrive</a></li>
      @endfor
    </ul>
  </div>
`)
