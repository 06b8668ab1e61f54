@import gg.jte.Content
@param PageContext frame
@param String title
@param String section = ""
@param String query = ""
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
    @for(String name : java.util.List.of("overview", "causes", "dead-letters", "parked", "replays", "consumers", "audit"))
      <a href="/${name.equals("overview") ? "" : name.equals("parked") ? "parked/causes" : name}" aria-current="${name.equals(section) ? "page" : "false"}">${PageFormat.heading(name)}</a>
    @endfor
  </nav>
  <form class="find" action="/find" role="search" aria-label="Find a message">
    <input type="search" name="q" value="${query}" required placeholder="Find a message" aria-label="An idempotency key, ordering key, origin or id" autocomplete="off" spellcheck="false">
  </form>
  @if(frame.namedByProxy())
    <span class="who person small" title="${frame.operator()}"><span class="key">${frame.operator()}</span>${PageFormat.capital(frame.role().words())}${frame.consoleReadOnly() ? ", read-only" : ""}</span>
  @elseif(frame.readOnly())
    <span class="who badge">Read-only</span>
  @elseif(!frame.operator().isEmpty())
    <span class="who key" title="The name for the audit trail">${frame.operator()}</span>
  @endif
</header>
<main id="main" tabindex="-1">
  <p id="offline" class="note warning" role="alert" hidden>This page is out of date: the console or its database is slow, or is not answering. Still trying.</p>
  @if(!frame.notice().text().isEmpty())
    <p class="note ${frame.notice().success() ? "success" : "warning"}" role="status">${frame.notice().text()}</p>
  @endif
  @if(!frame.refused().because().isEmpty())
    <p id="refused" class="note danger" role="alert">${frame.refused().because()}</p>
  @endif
  ${content}
</main>
</body>
</html>
