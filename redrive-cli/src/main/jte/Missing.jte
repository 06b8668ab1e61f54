@param java.util.List<String> missing
@for(String sentence : missing)<p class="note warning" role="alert">${sentence}</p>@endfor
