@param int current
@param String kind = "redrive"
!{var names = java.util.List.of("Plan", "Confirm", PageFormat.capital(kind));}
<ol class="stages" aria-label="Stages of a ${kind}">
  @for(int stage = 1; stage <= names.size(); stage++)
    <li aria-current="${stage == current ? "step" : "false"}"><span class="ordinal">${stage}</span>${names.get(stage - 1)}</li>
  @endfor
</ol>
