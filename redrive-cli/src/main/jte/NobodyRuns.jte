@param String consumer
@param String kind = "redrive"
<p class="note warning"><b>No instance of ${consumer} is running.</b> The ${kind} waits until one starts.</p>
