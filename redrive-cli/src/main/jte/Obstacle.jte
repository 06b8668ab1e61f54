@param PageContext frame
@param String tone
@param String title
@param String text
@param java.util.Optional<RemedyLink> remedy
<li class="${tone}">
  <i class="dot"></i>
  <div><b>${title}</b><p class="muted">${text}</p></div>
  @if(remedy.isPresent() && !frame.readOnly())
    <a class="button" href="${remedy.get().href()}">${remedy.get().text()}</a>
  @endif
</li>
