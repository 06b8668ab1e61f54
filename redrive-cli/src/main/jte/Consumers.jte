@import dev.backstop.cli.text.HumanFormat
@import dev.backstop.triage.ConsumerStatus
@param PageContext frame
@param java.util.List<ConsumerStatus> consumers
@param java.time.Duration age
@template.Layout(frame = frame, title = "Consumers", section = "consumers", content = @`
  <div id="consumers" class="stack" data-live="3">
    <header class="title">
      <div>
        <h1>Consumers</h1>
        <p class="muted">What runs, what holds it up, and what it has yet to publish.</p>
      </div>
      @template.Age(age)
    </header>
    @for(ConsumerStatus status : consumers)
      !{Selection own = Selection.ALL.with("consumer", status.consumer());}
      !{boolean paused = status.pausedBecause() != null || status.intakePausedBecause() != null;}
      <section class="card">
        <header>
          <h2>
            ${status.consumer()}
            @if(status.isOutbox())<span class="badge">Outbox</span>@endif
            @if(status.instances().isEmpty() && (!status.isOutbox() || status.outboxPending() + status.timerCount() > 0))<span class="badge unsafe">Not running</span>@endif
            @if(paused)<span class="badge needs-fix">${status.pausedBecause() != null ? "Paused" : "Intake paused"}</span>@endif
          </h2>
          @if(!frame.readOnly() && !status.isOutbox())
            <div class="actions">
              @if(paused)<a class="button primary" href="${own.at("/resume")}">Resume</a>@endif
              <a class="button" href="${own.at("/pause")}">${paused ? "Change the pause" : "Pause"}</a>
            </div>
          @endif
        </header>
        <dl class="facts">
          @if(paused)<dt>Paused</dt><dd>${status.pausedBecause() != null ? status.pausedBecause() : status.intakePausedBecause()}</dd>@endif
          @if(!status.isOutbox())
          <dt>Parked</dt>
          <dd>
            @if(status.parked() == 0) None @else
              <a href="${own.at("/parked/causes")}">${HumanFormat.count(status.parked(), "message")}</a>, the oldest for ${HumanFormat.duration(status.oldestParked())}
            @endif
          </dd>
          <dt>Dead letters</dt>
          <dd>@if(status.deadLetters().total() == 0) None @else<a href="${own.at("/causes")}">${HumanFormat.verdicts(status.deadLetters())}</a>@endif</dd>
          @endif
          <dt>Outbox</dt>
          <dd>
            ${status.outboxPending() == 0 ? "Nothing waits to be sent" : HumanFormat.count(status.outboxPending(), "message") + " to send, the oldest for " + HumanFormat.duration(status.outboxLag())}
            @if(status.timerCount() > 0) · ${HumanFormat.count(status.timerCount(), "timer")} for later@endif
            @if(status.outboxSetAside() > 0) · <a href="${own.at("/outbox")}">${HumanFormat.number(status.outboxSetAside())} set aside</a>@endif
          </dd>
          @for(ConsumerStatus.UnreadSource unread : status.unreadSources())
            <dt>Unread</dt><dd>${HumanFormat.unread(unread)}</dd>
          @endfor
        </dl>
        @if(!status.instances().isEmpty())
          <table class="rows">
            <thead><tr><th>State</th><th>Instance</th><th>Version</th><th class="number">Started</th></tr></thead>
            <tbody>
            @for(ConsumerStatus.Instance instance : status.instances())
              <tr>
                <td class="lead">
                  @if(instance.pausedBecause() != null)<span class="badge needs-fix">Paused</span>
                  @elseif(!instance.slowedBecause().isEmpty())<span class="badge needs-fix">Slowed</span>
                  @else<span class="badge safe">Running</span>@endif
                </td>
                <td class="main">
                  <b>${instance.name()}</b>
                  @if(instance.pausedBecause() != null)<p class="muted small">${HumanFormat.sentence(instance.pausedBecause())}</p>@endif
                  @if(instance.needsUpgrade())<p class="muted small">${HumanFormat.NEEDS_UPGRADE}</p>@endif
                  @for(String reason : instance.slowedBecause())<p class="muted small">${HumanFormat.sentence(reason)}</p>@endfor
                </td>
                <td data-label="Version">@if(instance.version() == null)<span class="muted">not named</span>@else<code class="key" title="${instance.version()}">${instance.version()}</code>@endif</td>
                <td class="number muted" data-label="Started">@template.Time(instance.startedAt())</td>
              </tr>
            @endfor
            </tbody>
          </table>
        @endif
      </section>
    @else
      <section class="card empty">
        <h2>No consumer has started yet</h2>
        <p>If you expected one, check <code>--db</code> and <code>--schema</code>.</p>
      </section>
    @endfor
  </div>
`)
