@param dev.backstop.triage.Redrive redrive
@if(dev.backstop.cli.text.ReplayWords.waitsForResume(redrive))
  <p class="note warning"><b>${redrive.consumer()} is paused:</b> ${redrive.pausedBecause()}. The ${redrive.kind().label()} waits until it is <a href="/consumers">resumed</a>.</p>
@elseif(redrive.liveInstances() == 0)
  @template.NobodyRuns(redrive.consumer(), redrive.kind().label())
@endif
