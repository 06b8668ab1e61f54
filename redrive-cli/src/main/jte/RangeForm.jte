@import gg.jte.Content
@param PageContext frame
@param String path
@param java.util.List<String> consumers
@param Selection given
@param Content needs
@param Content content
<%-- Offers the consumers that can do it now. It never picks another for one that cannot. --%>
!{String chosen = frame.typed("consumer", given.get("consumer"));}
@if(consumers.isEmpty() || (!chosen.isEmpty() && !consumers.contains(chosen)))
  <section class="card empty">
    <h2>${chosen.isEmpty() ? "No consumer can" : chosen + " cannot"} do this now</h2>
    <p>That needs ${needs}.</p>
    <div class="actions"><a class="button" href="/consumers">See the consumers</a></div>
  </section>
@elseif(frame.readOnly())
  @template.ReadOnly(frame)
@else
  <form class="card body fields" method="post" action="${path}">
    <label>Consumer
      <select name="consumer" required>
        @if(consumers.size() > 1)<option value="">Choose one</option>@endif
        @for(String consumer : consumers)
          <option value="${consumer}" selected="${consumer.equals(chosen)}">${consumer}</option>
        @endfor
      </select>
    </label>
    ${content}
  </form>
@endif
