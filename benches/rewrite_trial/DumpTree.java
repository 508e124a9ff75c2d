import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.*;
import javax.tools.*;

/** Reads NUL-separated sources and prints the tree of each without parentheses, or an empty line for a syntax error. */
class DumpTree extends TreeScanner<Void, StringBuilder> {
    static final String INVALID = "<invalid>";

    @Override
    public Void scan(Tree tree, StringBuilder output) {
        if (tree == null) return null;
        if (tree instanceof ParenthesizedTree group) return scan(group.getExpression(), output);
        // The parser leaves this error to a later phase.
        Tree target = tree instanceof AssignmentTree plain ? plain.getVariable()
            : tree instanceof CompoundAssignmentTree compound ? compound.getVariable() : null;
        if (target != null && !(target instanceof IdentifierTree)) output.append(INVALID);
        output.append("(" + tree.getKind() + " ");
        if (tree instanceof IdentifierTree || tree instanceof LiteralTree || tree instanceof PrimitiveTypeTree) output.append(tree);
        if (tree instanceof MemberSelectTree member) output.append(member.getIdentifier());
        super.scan(tree, output);
        output.append(")");
        return null;
    }

    public static void main(String[] arguments) throws Exception {
        var files = new ArrayList<JavaFileObject>();
        for (String source : new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\0")) {
            files.add(new SimpleJavaFileObject(URI.create("M" + files.size() + ".java"), JavaFileObject.Kind.SOURCE) {
                @Override
                public CharSequence getCharContent(boolean ignoresEncodingErrors) { return source; }
            });
        }
        var invalidFiles = new HashSet<URI>();
        var options = List.of("-XDallowStringFolding=false", "-Xmaxerrs", "10000000");
        DiagnosticListener<JavaFileObject> listener = error -> {
            if (error.getKind() == Diagnostic.Kind.ERROR) invalidFiles.add(error.getSource().toUri());
        };
        var task = (JavacTask) ToolProvider.getSystemJavaCompiler().getTask(null, null, listener, options, null, files);
        for (CompilationUnitTree unit : task.parse()) {
            var output = new StringBuilder();
            if (!invalidFiles.contains(unit.getSourceFile().toUri())) new DumpTree().scan(unit, output);
            System.out.println(output.indexOf(INVALID) < 0 ? output : "");
        }
    }
}
