import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.lang.module.*;
import java.util.*;
import java.util.stream.*;
import javax.lang.model.element.*;
import javax.lang.model.type.TypeKind;
import javax.tools.*;

/** Prints the definition that javac resolves for each call. The files listed on stdin form one unnamed module. */
final class Definitions extends TreePathScanner<Void, Void> {
    private record Call(String fields, Element target) {}

    /** The `[path, line]` of each declaration, as JSON. */
    private static final Map<Element, String> LOCATIONS = new HashMap<>();
    private static final List<Call> CALLS = new ArrayList<>();

    private final Trees trees;
    private final CompilationUnitTree unit;
    private final String path;
    private final String text;

    private Definitions(Trees trees, CompilationUnitTree unit) throws IOException {
        this.trees = trees;
        this.unit = unit;
        this.path = Text.quoteJson(unit.getSourceFile().getName());
        this.text = unit.getSourceFile().getCharContent(true).toString();
    }

    public static void main(String[] args) throws IOException {
        var compiler = ToolProvider.getSystemJavaCompiler();
        var paths = new String(System.in.readAllBytes(), UTF_8).lines().filter(n -> !n.endsWith("-info.java")).toList();
        var files = compiler.getStandardFileManager(null, null, UTF_8);
        files.setLocation(StandardLocation.CLASS_PATH, List.of());
        var sources = files.getJavaFileObjectsFromStrings(paths);
        var task = (JavacTask)
                compiler.getTask(Writer.nullWriter(), files, error -> {}, createOptions(paths), null, sources);
        var units = task.parse();
        task.analyze();
        for (var unit : units) {
            new Definitions(Trees.instance(task), unit).scan(unit, null);
        }
        var output = new PrintStream(new BufferedOutputStream(System.out), false, UTF_8);
        for (var call : CALLS) {
            var locations =
                    listAcceptedElements(call.target).map(LOCATIONS::get).filter(Objects::nonNull).toList();
            // A synthetic member, such as an enum's values(), is neither internal nor external.
            if (!locations.isEmpty() || !LOCATIONS.containsKey(call.target.getEnclosingElement())) {
                output.println("{" + call.fields + ",\"definitions\":" + locations + "}");
            }
        }
        output.flush();
    }

    /** Continues after errors, hides each JDK module whose packages the project declares, and exports the others. */
    private static List<String> createOptions(List<String> paths) {
        var directories =
                paths.stream().map(n -> new File("/" + n).getParent().replace('/', '.')).distinct().toList();
        var options = new ArrayList<>(List.of("-proc:none", "-XDshould-stop.ifError=FLOW"));
        var visible = new TreeSet<String>();
        for (var module : ModuleFinder.ofSystem().findAll()) {
            var name = module.descriptor().name();
            var required = Configuration.empty().resolve(ModuleFinder.ofSystem(), ModuleFinder.of(), List.of(name));
            var packages =
                    required.modules().stream().flatMap(each -> each.reference().descriptor().packages().stream());
            if (name.equals("java.base")
                    || packages.noneMatch(p -> directories.stream().anyMatch(d -> d.endsWith("." + p)))) {
                visible.add(name);
                module.descriptor().packages()
                        .forEach(p -> options.add("--add-exports=" + name + "/" + p + "=ALL-UNNAMED"));
            }
        }
        options.add("--limit-modules=" + String.join(",", visible));
        return options;
    }

    /** Returns a class with its constructors, or a method with its overloads and its record component. */
    private static Stream<? extends Element> listAcceptedElements(Element target) {
        if (target instanceof TypeElement) {
            var members = target.getEnclosedElements().stream();
            return Stream.concat(Stream.of(target), members.filter(m -> m.getKind() == ElementKind.CONSTRUCTOR));
        }
        var owner = target.getEnclosingElement();
        return owner.getEnclosedElements().stream()
                .filter(member -> member.getSimpleName().equals(target.getSimpleName()))
                .filter(member -> member.getKind() == ElementKind.METHOD || owner.getKind() == ElementKind.RECORD);
    }

    @Override
    public Void visitClass(ClassTree node, Void unused) {
        recordDefinition(node.getSimpleName(), node, node.getModifiers());
        return super.visitClass(node, unused);
    }

    @Override
    public Void visitMethod(MethodTree node, Void unused) {
        if (node.getReturnType() != null) {
            recordDefinition(node.getName(), node, node.getReturnType());
        } else if (getCurrentPath().getParentPath().getLeaf() instanceof ClassTree owner) {
            recordDefinition(owner.getSimpleName(), node, node.getModifiers());
        }
        return super.visitMethod(node, unused);
    }

    @Override
    public Void visitVariable(VariableTree node, Void unused) {
        if (getCurrentPath().getParentPath().getLeaf().getKind() == Tree.Kind.RECORD) {
            recordLocation(Math.max(getStart(node), getEnd(node.getType())));
        }
        return super.visitVariable(node, unused);
    }

    @Override
    public Void visitMethodInvocation(MethodInvocationTree node, Void unused) {
        recordCall(node.getMethodSelect());
        return super.visitMethodInvocation(node, unused);
    }

    @Override
    public Void visitNewClass(NewClassTree node, Void unused) {
        recordCall(node.getIdentifier());
        return super.visitNewClass(node, unused);
    }

    private void recordCall(Tree callee) {
        if (callee instanceof ParameterizedTypeTree generic) {
            recordCall(generic.getType());
        } else if (callee instanceof MemberSelectTree select) {
            recordCall(callee, select.getIdentifier().toString(), "member");
        } else if (callee instanceof IdentifierTree identifier) {
            recordCall(callee, identifier.getName().toString(), "plain");
        }
    }

    private void recordCall(Tree callee, String name, String form) {
        int offset = getEnd(callee) - name.length();
        var target = trees.getElement(new TreePath(getCurrentPath(), callee));
        // A synthetic call, such as an implicit super(), is not in the source text.
        if (!text.startsWith(name, offset) || target == null || target.asType().getKind() == TypeKind.ERROR) {
            return;
        }
        int col = text.codePointCount(text.lastIndexOf('\n', offset) + 1, offset) + 1;
        var fields = "\"path\":%s,\"line\":%d,\"col\":%d,\"name\":%s,\"form\":\"%s\""
                .formatted(path, unit.getLineMap().getLineNumber(offset), col, Text.quoteJson(name), form);
        boolean isConstructor = target.getKind() == ElementKind.CONSTRUCTOR;
        CALLS.add(new Call(fields, isConstructor ? target.getEnclosingElement() : target));
    }

    private void recordDefinition(Name name, Tree node, Tree precedingNode) {
        int searchStart = Math.max(getStart(node), getEnd(precedingNode));
        if (0 <= searchStart && searchStart < getEnd(node)) {
            recordLocation(Text.findDeclaredName(text, name, searchStart, getEnd(node)));
        }
    }

    private void recordLocation(int position) {
        var line = unit.getLineMap().getLineNumber(position);
        LOCATIONS.put(trees.getElement(getCurrentPath()), "[" + path + "," + line + "]");
    }

    private int getStart(Tree node) {
        return (int) trees.getSourcePositions().getStartPosition(unit, node);
    }

    private int getEnd(Tree node) {
        return (int) trees.getSourcePositions().getEndPosition(unit, node);
    }
}
