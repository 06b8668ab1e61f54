package dev.backstop.cli.console;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import java.util.ArrayList;
import java.util.List;

/** The one way to add a route, which takes the role that it needs. */
final class GuardedRoutes {
  private final RoutesConfig routes;
  private final BasePath base;
  private final AccessCheck access;
  private final Searches searches;
  private final List<String> added = new ArrayList<>();

  GuardedRoutes(RoutesConfig routes, BasePath base, AccessCheck access, Searches searches) {
    this.routes = routes;
    this.base = base;
    this.access = access;
    this.searches = searches;
  }

  void get(String page, Role needed, Handler handler) {
    add(HandlerType.GET, page, needed, handler);
  }

  void post(String page, Role needed, Handler handler) {
    add(HandlerType.POST, page, needed, handler);
  }

  /** Each route, as in {@code GET /causes/{cause}}. */
  List<String> added() {
    return List.copyOf(added);
  }

  private void add(HandlerType method, String page, Role needed, Handler handler) {
    added.add(method.name() + " " + page);
    routes.addHttpHandler(
        method,
        base.addressOf(page),
        request -> {
          access.checkRole(request, needed);
          searches.record(request);
          handler.handle(request);
        });
  }
}
