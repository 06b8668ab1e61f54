package dev.backstop.it.project;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.parser.Parser;

/** What a Markdown page shows, points at and can be pointed at by. */
record Page(Path file, List<String> javaBlocks, List<String> links, Set<String> anchors) {
  private static final Pattern HTML_LINK = Pattern.compile("\\s(?:href|src)=\"([^\"]*)\"");
  private static final Pattern HTML_ANCHOR = Pattern.compile("\\s(?:id|name)=\"([^\"]*)\"");

  static Page read(Path file) throws IOException {
    Page page = new Page(file, new ArrayList<>(), new ArrayList<>(), new HashSet<>());
    Parser.builder().build().parse(Files.readString(file)).accept(page.new Collector());
    return page;
  }

  private static String textOf(Node node) {
    if (node instanceof Text text) {
      return text.getLiteral();
    }
    if (node instanceof Code code) {
      return code.getLiteral();
    }
    StringBuilder all = new StringBuilder();
    for (Node child = node.getFirstChild(); child != null; child = child.getNext()) {
      all.append(textOf(child));
    }
    return all.toString();
  }

  private final class Collector extends AbstractVisitor {
    @Override
    public void visit(FencedCodeBlock block) {
      if (block.getInfo().matches("(?i)java(\\s.*)?")) {
        javaBlocks.add(block.getLiteral());
      }
    }

    /** Names the anchor as GitHub does. */
    @Override
    public void visit(Heading heading) {
      String slug =
          textOf(heading)
              .toLowerCase(Locale.ROOT)
              .replaceAll("[^\\p{L}\\p{N}_ -]", "")
              .replace(' ', '-');
      String anchor = slug;
      for (int repeat = 1; !anchors.add(anchor); repeat++) {
        anchor = slug + "-" + repeat;
      }
      visitChildren(heading);
    }

    @Override
    public void visit(Link link) {
      links.add(link.getDestination());
      visitChildren(link);
    }

    @Override
    public void visit(Image image) {
      links.add(image.getDestination());
    }

    @Override
    public void visit(HtmlBlock html) {
      collect(html.getLiteral());
    }

    @Override
    public void visit(HtmlInline html) {
      collect(html.getLiteral());
    }

    private void collect(String html) {
      HTML_LINK.matcher(html).results().forEach(match -> links.add(match.group(1)));
      HTML_ANCHOR.matcher(html).results().forEach(match -> anchors.add(match.group(1)));
    }
  }
}
