@param int current
!{var names = java.util.List.of("Plan", "Confirm", "Redrive");}
<ol class="stages" aria-label="Stages of a redrive">
  @for(int stage = 1; stage <= names.size(); stage++)
    <li aria-current="${stage == current ? "step" : "false"}"><span class="ordinal">${stage}</span>${names.get(stage - 1)}</li>
  @endfor
</ol>
