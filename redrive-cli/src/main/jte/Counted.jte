@param dev.backstop.triage.Filter filter
@param long count
@param String fingerprint
<input type="hidden" name="shown" value="${fingerprint}">
<input type="hidden" name="count" value="${count}">
<input type="hidden" name="counted" value="${filter.until().orElseThrow().toString()}">
@if(filter.since().isPresent())<input type="hidden" name="countedSince" value="${filter.since().get().toString()}">@endif
