@param dev.backstop.triage.Redrive redrive
@if(redrive.pausedBecause() != null)
  <p class="note warning"><b>${redrive.consumer()} is paused:</b> ${redrive.pausedBecause()}. The redrive waits for <code>redrive-cli resume</code>.</p>
@elseif(redrive.liveInstances() == 0)
  @template.NobodyRuns(redrive.consumer())
@endif
