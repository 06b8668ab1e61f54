@param dev.backstop.triage.Redrive redrive
@if(redrive.pausedBecause() != null)
  <p class="note warning"><b>${redrive.consumer()} is paused:</b> ${redrive.pausedBecause()}. The redrive waits until it is <a href="/consumers">resumed</a>.</p>
@elseif(redrive.liveInstances() == 0)
  @template.NobodyRuns(redrive.consumer())
@endif
