//! Binary serialization of `Facts` for the cache. Offsets are delta-encoded, so the output is smaller than the source.

use ast_find_source::{Span, VarintReader, write_varint};
use ast_find_syntax::{CallForm, DefForm, EncodedTree, Grammar, ImportBase, ImportForm, SubtreeFilter, Tree};

use crate::facts::{Call, Def, ExtractOptions, Facts, Import, ImportedName, Resolution, Root};

struct Writer(Vec<u8>);

impl Writer {
    fn write_varint(&mut self, number: u32) {
        write_varint(&mut self.0, number);
    }

    /// Writes 0 for the default span, which denotes an absent component. Any other span, even an empty one, retains its
    /// offset, because later spans are relative to it.
    fn write_span(&mut self, span: Span, base: u32) {
        if span == Span::default() {
            return self.write_varint(0);
        }
        self.write_varint(span.len() as u32 + 1);
        self.write_varint(span.start.wrapping_sub(base));
    }

    fn write_string(&mut self, text: &str) {
        self.write_varint(text.len() as u32);
        self.0.extend_from_slice(text.as_bytes());
    }

    fn write_list<T>(&mut self, items: &[T], mut write_item: impl FnMut(&mut Writer, &T)) {
        self.write_varint(items.len() as u32);
        items.iter().for_each(|item| write_item(self, item));
    }
}

struct Reader<'a> {
    input: VarintReader<'a>,
    text_len: u32,
}

impl Reader<'_> {
    #[inline(always)]
    fn read_varint(&mut self) -> Option<u32> {
        self.input.read_varint()
    }

    #[inline(always)]
    fn read_span(&mut self, base: u32) -> Option<Span> {
        let Some(len) = self.read_varint()?.checked_sub(1) else { return Some(Span::default()) };
        let start = self.read_varint()?.wrapping_add(base);
        Some(Span::new(start, start.checked_add(len).filter(|&end| end <= self.text_len)?))
    }

    fn read_string(&mut self) -> Option<String> {
        let len = self.read_varint()? as usize;
        String::from_utf8(self.input.read_bytes(len)?.to_vec()).ok()
    }

    fn read_list<T>(&mut self, mut read_item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let count = self.read_varint()? as usize;
        let mut items = Vec::with_capacity(count.min(self.input.remaining_len()));
        for _ in 0..count {
            items.push(read_item(self)?);
        }
        Some(items)
    }
}

impl Facts {
    pub fn encode(&self) -> Vec<u8> {
        let mut writer = Writer(Vec::new());
        writer.write_varint(self.has_unbalanced_bodies.into());
        writer.write_string(&self.namespace);
        writer.write_list(&self.errors, |writer, &(start, affected_range)| {
            writer.write_varint(start);
            writer.write_span(affected_range, 0);
        });
        let mut base = 0;
        writer.write_list(&self.defs, |writer, def| {
            writer.write_span(def.span, base);
            base = def.span.start;
            writer.write_span(def.name, base);
            writer.write_varint(def.form as u32);
            writer.write_varint(def.signature_end - base);
            writer.write_span(def.owner, base);
            writer.write_span(def.wrapped_functions, base);
            writer.write_list(&def.decorators, |writer, &decorator| writer.write_span(decorator, 0));
        });
        writer.write_list(&self.imports, |writer, import| {
            writer.write_varint((import.base as u32) << 1 | u32::from(import.is_type_only));
            writer.write_varint(import.form.map_or(0, |form| form as u32 + 1));
            writer.write_span(import.span, 0);
            writer.write_list(import.module.as_slice(), |writer, module| writer.write_string(module));
            writer.write_list(&import.names, |writer, name| {
                write_name(writer, name, import.module.as_deref().unwrap_or_default())
            });
        });
        writer.write_list(&self.alternative_imports, |writer, &(import, alternative)| {
            [import, alternative].into_iter().for_each(|index| writer.write_varint(index))
        });
        base = 0;
        writer.write_list(&self.calls, |writer, call| {
            writer.write_span(call.span, base);
            base = call.span.start;
            let (tag, indexes) = match call.root.resolution {
                Resolution::Unknown | Resolution::Grouped { .. } | Resolution::ModuleName => (0, vec![]),
                Resolution::Unbound => (1, vec![]),
                Resolution::Module { import } => (2, vec![import]),
                Resolution::Imported { import, name } => (3, vec![import, name]),
            };
            writer.write_varint(call.form as u32 | tag << 3);
            indexes.into_iter().for_each(|index| writer.write_varint(index));
            writer.write_span(call.name, base);
            writer.write_span(call.object, base);
            writer.write_span(call.root.span, base);
            writer.write_list(self.get_arguments(call), |writer, &argument| writer.write_span(argument, base));
        });
        writer.0
    }

    /// Returns `None` if `bytes` is not a valid encoding for a source of `text_len` bytes. References are never stored.
    pub fn decode(bytes: &[u8], text_len: usize, options: ExtractOptions) -> Option<Facts> {
        let mut reader = Reader { input: VarintReader::new(bytes), text_len: text_len as u32 };
        let mut facts = Facts { has_unbalanced_bodies: reader.read_varint()? != 0, ..Facts::default() };
        facts.namespace = reader.read_string()?;
        facts.errors =
            reader.read_list(|reader| Some((reader.read_varint()?.min(reader.text_len), reader.read_span(0)?)))?;
        let mut base = 0;
        facts.defs = reader.read_list(|reader| {
            let span = reader.read_span(base)?;
            base = span.start;
            Some(Def {
                span,
                name: reader.read_span(base)?,
                form: *DefForm::ALL.get(reader.read_varint()? as usize)?,
                signature_end: reader.read_varint()?.saturating_add(base).min(span.end),
                owner: reader.read_span(base)?,
                wrapped_functions: reader.read_span(base)?,
                decorators: reader.read_list(|reader| reader.read_span(0))?,
                parent: None,
                node: 0,
            })
        })?;
        if !facts.defs.is_sorted_by_key(|def| def.span) {
            return None;
        }
        facts.link_def_parents();
        facts.imports = reader.read_list(|reader| {
            let tags = reader.read_varint()? as usize;
            let (base, is_type_only) = (*ImportBase::ALL.get(tags >> 1)?, tags & 1 != 0);
            let form = match reader.read_varint()? as usize {
                0 => None,
                number => Some(*ImportForm::ALL.get(number - 1)?),
            };
            let (span, module) = (reader.read_span(0)?, reader.read_list(Reader::read_string)?.pop());
            let names = reader.read_list(|reader| read_name(reader, module.as_deref().unwrap_or_default()))?;
            Some(Import { span, module, base, form, is_type_only, names, node: 0 })
        })?;
        facts.alternative_imports = reader.read_list(|reader| Some((reader.read_varint()?, reader.read_varint()?)))?;
        if options.calls {
            base = 0;
            facts.calls = reader.read_list(|reader| read_call(reader, &mut base, &mut facts.arguments))?;
        }
        Some(facts)
    }

    /// Serializes `tree`, from which these facts were extracted, and the node of each fact. See [`Tree::encode`].
    pub fn encode_tree(&self, tree: &Tree) -> Option<Vec<u8>> {
        let EncodedTree { bytes, decoded_ids } = tree.encode()?;
        let mut writer = Writer(Vec::with_capacity(bytes.len() + 2 * self.calls.len()));
        writer.write_varint(bytes.len() as u32);
        writer.0.extend(bytes);
        let defs_and_imports = self.defs.iter().map(|def| def.node).chain(self.imports.iter().map(|it| it.node));
        let mut previous_id = 0;
        for node in defs_and_imports.chain(self.calls.iter().map(|call| call.node)) {
            let id = decoded_ids[node as usize];
            writer.write_varint(id.wrapping_sub(std::mem::replace(&mut previous_id, id)));
        }
        Some(writer.0)
    }

    /// Decodes the result of [`Facts::encode_tree`]. Restores the `node` of each fact, unless there is a `filter`.
    pub fn decode_tree(
        &mut self,
        grammar: &'static Grammar,
        bytes: &[u8],
        text_len: usize,
        filter: Option<&SubtreeFilter<'_>>,
    ) -> Option<Tree> {
        let mut reader = VarintReader::new(bytes);
        let tree_len = reader.read_varint()? as usize;
        let tree = Tree::decode(grammar, reader.read_bytes(tree_len)?, text_len as u32, filter)?;
        if filter.is_none() {
            let defs = self.defs.iter_mut().map(|def| &mut def.node);
            let defs_and_imports = defs.chain(self.imports.iter_mut().map(|import| &mut import.node));
            let mut id = 0u32;
            for node in defs_and_imports.chain(self.calls.iter_mut().map(|call| &mut call.node)) {
                id = id.wrapping_add(reader.read_varint()?);
                *node = (id < tree.node_count()).then_some(id)?;
            }
        }
        Some(tree)
    }
}

/// Encodes `name` compactly: `local` usually equals `name`, and `target` is usually `module` followed by `name`.
fn write_name(writer: &mut Writer, name: &ImportedName, module: &str) {
    let (after_module, is_local_same_as_name) = (name.target.strip_prefix(module), name.local == name.name);
    let remainder = after_module.unwrap_or(&name.target);
    let before_name = remainder.strip_suffix(&name.name);
    writer.write_varint(
        u32::from(is_local_same_as_name)
            | u32::from(after_module.is_some()) << 1
            | u32::from(before_name.is_some()) << 2,
    );
    writer.write_string(&name.name);
    if !is_local_same_as_name {
        writer.write_string(&name.local);
    }
    writer.write_string(before_name.unwrap_or(remainder));
}

fn read_name(reader: &mut Reader<'_>, module: &str) -> Option<ImportedName> {
    let (flags, name) = (reader.read_varint()?, reader.read_string()?);
    let local = if flags & 1 != 0 { name.clone() } else { reader.read_string()? };
    let (prefix, suffix) = (if flags & 2 != 0 { module } else { "" }, if flags & 4 != 0 { &name[..] } else { "" });
    Some(ImportedName { target: [prefix, &reader.read_string()?, suffix].concat(), name, local })
}

fn read_call(reader: &mut Reader<'_>, base: &mut u32, arguments: &mut Vec<Span>) -> Option<Call> {
    let span = reader.read_span(*base)?;
    *base = span.start;
    let tags = reader.read_varint()?;
    let resolution = match tags >> 3 {
        0 => Resolution::Unknown,
        1 => Resolution::Unbound,
        2 => Resolution::Module { import: reader.read_varint()? },
        _ => Resolution::Imported { import: reader.read_varint()?, name: reader.read_varint()? },
    };
    let (name, object) = (reader.read_span(*base)?, reader.read_span(*base)?);
    let root = Root { span: reader.read_span(*base)?, resolution };
    let first_argument = arguments.len() as u32;
    for _ in 0..reader.read_varint()? {
        arguments.push(reader.read_span(*base)?);
    }
    let form = *CallForm::ALL.get(tags as usize & 7)?;
    Some(Call { span, name, object, form, root, node: 0, arguments: first_argument..arguments.len() as u32 })
}
