@import gg.jte.Content
@param PageContext frame
@param String title
@param String section = ""
@param Content content
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="color-scheme" content="light dark">
  <title>${title} · Backstop</title>
  <link rel="icon" href="/assets/icon.svg">
  <link rel="stylesheet" href="/assets/base.css">
  <link rel="stylesheet" href="/assets/parts.css">
  <script src="/assets/console.js" defer></script>
</head>
<body>
<a class="skip" href="#main">Skip to the content</a>
<header class="top">
  <a class="brand" href="/"><img src="/assets/icon.svg" alt="" width="24" height="24">Backstop</a>
  <nav aria-label="Sections">
    @for(String name : java.util.List.of("overview", "causes", "dead-letters", "redrives", "audit"))
      <a href="/${name.equals("overview") ? "" : name}" aria-current="${name.equals(section) ? "page" : "false"}">${PageFormat.heading(name)}</a>
    @endfor
  </nav>
  @if(frame.readOnly())
    <span class="who badge">Read-only</span>
  @elseif(!frame.operator().isEmpty())
    <span class="who">Operator <b>${frame.operator()}</b></span>
  @endif
</header>
<main id="main" tabindex="-1">
  <p id="offline" class="note warning" role="alert" hidden>This page is out of date: the console or its database is not answering. Trying again.</p>
  @if(!frame.notice().isEmpty())
    <p class="note success" role="status">${frame.notice()}</p>
  @endif
  @if(!frame.refused().because().isEmpty())
    <p id="refused" class="note danger" role="alert">${frame.refused().because()}</p>
  @endif
  ${content}
</main>
</body>
</html>
