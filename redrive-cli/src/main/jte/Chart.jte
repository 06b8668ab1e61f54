@import dev.backstop.cli.text.HumanFormat
@param TrendChart chart
@param Selection selection
@param String path
<section class="card">
  <header>
    <div>
      <h2>Failures over time</h2>
      <p class="muted small">When the remaining dead letters failed, per ${HumanFormat.duration(chart.trend().bucket())}, in UTC</p>
    </div>
    <nav class="segments" aria-label="Time window">
      @for(ChartPeriod window : ChartPeriod.values())
        <a href="${selection.with("window", window.label).at(path)}" aria-current="${window == chart.window() ? "true" : "false"}">${window.label}</a>
      @endfor
    </nav>
  </header>
  <div class="chart">
    <div class="y" aria-hidden="true"><span>${HumanFormat.number(chart.top())}</span><span>${HumanFormat.number(chart.top() / 2)}</span><span>0</span></div>
    <svg viewBox="0 0 ${chart.buckets()} 100" preserveAspectRatio="none" role="img" aria-label="${HumanFormat.count(chart.total(), "failure")} in the last ${chart.window().label}">
      <path class="grid" d="M0 0h${chart.buckets()}M0 50h${chart.buckets()}M0 100h${chart.buckets()}"></path>
      @for(int bucket = 0; bucket < chart.buckets(); bucket++)
        @if(chart.trend().counts().get(bucket) > 0)
          <g>
            <title>${HumanFormat.count(chart.trend().counts().get(bucket), "failure")} from ${HumanFormat.time(chart.startOf(bucket))}</title>
            <rect class="column" x="${bucket}" width="1" height="100"></rect>
            @for(TrendChart.Bar bar : chart.stack(bucket))
              <rect class="${bar.series()}" x="${bar.x()}" y="${bar.y()}" width="0.76" height="${bar.height()}"></rect>
            @endfor
          </g>
        @endif
      @endfor
    </svg>
    @if(chart.total() == 0)
      <p class="muted">None of them failed in the last ${chart.window().label}</p>
    @endif
    <div class="x" aria-hidden="true">
      @for(int quarter = 0; quarter <= 4; quarter++)<span>${chart.mark(quarter)}</span>@endfor
    </div>
  </div>
</section>
