@param String consumer
<p class="note warning"><b>No instance of ${consumer} is running.</b> The redrive waits until one starts.</p>
