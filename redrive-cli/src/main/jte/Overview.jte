@import dev.backstop.cli.text.HumanFormat
@import dev.backstop.triage.*
@import java.util.List
@param PageContext frame
@param List<ConsumerStatus> consumers
@param VerdictCounts verdicts
@param TrendChart chart
@param List<Redrive> running
@param java.time.Duration age
@template.Layout(frame = frame, title = "Overview", section = "overview", content = @`
  <div id="overview" class="stack" data-live="5">
    <header class="title">
      <h1>Overview</h1>
      @template.Age(age)
    </header>
    @if(consumers.isEmpty())
      <section class="card empty">
        <h2>No consumer has started yet</h2>
        <p>A consumer appears here as soon as it starts against this database. If you expected one, check <code>--db</code> and <code>--schema</code>.</p>
      </section>
    @else
      !{long parked = consumers.stream().mapToLong(ConsumerStatus::parked).sum();}
      @if(parked > 0)
        <p class="note warning"><b>${HumanFormat.count(parked, "parked message")}</b> ${parked == 1 ? "waits" : "wait"} to run. <a href="/parked/causes">See why</a></p>
      @endif
      @if(verdicts.total() == 0)
        <section class="card empty clear">
          <h2>No dead letters</h2>
          <p>A message that fails for good will appear here, grouped with others of the same cause.</p>
        </section>
      @else
        @template.Tiles(verdicts, Selection.ALL, "From " + HumanFormat.count(chart.causes().size(), "cause"), chart.causes().stream().mapToLong(Cause::capped).sum())
      @endif
      @if(!running.isEmpty())
        <section class="card">
          <header><h2>${running.stream().allMatch(each -> each.kind() == Redrive.Kind.REDRIVE) ? "Redrives" : "Replays"} under way</h2></header>
          @template.RedriveTable(running)
        </section>
      @endif
      @if(!chart.causes().isEmpty())
        @template.Chart(chart, Selection.ALL, "/")
        <section class="card">
          <header><h2>Top causes</h2><a href="/causes">All causes</a></header>
          @template.CauseTable(frame, chart, Selection.ALL, TrendChart.COLOURS)
        </section>
      @endif
      <section class="card">
        <header><h2>Consumers</h2><a href="/consumers">Instances, pauses and the outbox</a></header>
        @template.ConsumerTable(consumers)
      </section>
    @endif
  </div>
`)
