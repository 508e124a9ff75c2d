//! Rewrites the pages as streams of plain text operators.
//!
//! pdf-extract skips the `'` and `"` operators, confuses the fonts of a form with those of its page, ignores a form's
//! matrix, parses inline images as operators and panics on many color spaces. This pass removes those constructs. The
//! library also reparses every font for each page, so consecutive pages are merged, with a stroke marking each start.

use std::mem::take;

use pdf_extract::content::{Content, Operation};
use pdf_extract::{Dictionary, Document, Error, Object, ObjectId, Stream};

/// Form XObjects can be nested, and recursive in a corrupt file.
const MAX_FORM_DEPTH: usize = 16;
const PAGES_PER_STREAM: usize = 100;

pub fn simplify_pages(document: &mut Document) -> Result<(), Error> {
    for chunk in document.page_iter().collect::<Vec<_>>().chunks(PAGES_PER_STREAM) {
        let mut text = TextStreamBuilder { document, operations: Vec::new(), fonts: Dictionary::new() };
        for &page in chunk {
            text.push_operation("S", &[]);
            text.append_content(&read_page_content(document, page)?, find_page_resources(document, page), 0)?;
        }
        let TextStreamBuilder { mut operations, mut fonts, .. } = text;
        // The first page of the chunk receives all operations; the others become empty.
        for &page in chunk {
            let content = Content { operations: take(&mut operations) }.encode()?;
            let stream = document.add_object(Stream::new(Dictionary::new(), content));
            let page = document.get_dictionary_mut(page)?;
            page.set("Contents", stream);
            page.set("Resources", Dictionary::from_iter([("Font", take(&mut fonts).into())]));
            // Required by the library, but unused by `layout`.
            page.set("MediaBox", vec![Object::Integer(0); 4]);
        }
    }
    Ok(())
}

/// Returns the content of `page`. Unlike the library function, fails on a missing or undecodable stream.
fn read_page_content(document: &Document, page: ObjectId) -> Result<Vec<u8>, Error> {
    let streams = document.get_page_contents(page).into_iter();
    let streams = streams.map(|id| document.get_object(id)?.as_stream()?.get_plain_content());
    Ok(streams.collect::<Result<Vec<_>, _>>()?.join(&b'\n'))
}

/// Parses `content` strictly: the default parser silently stops at invalid input, including some comments and padding.
fn parse_operations(content: &[u8]) -> Result<Vec<Operation>, Error> {
    let without_comments = || {
        let lines = content.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
        let bytes = lines.filter(|line| !line.trim_ascii_start().starts_with(b"%")).flatten();
        let mut bytes: Vec<u8> = bytes.copied().collect();
        while bytes.pop_if(|byte| *byte == 0 || byte.is_ascii_whitespace()).is_some() {}
        bytes
    };
    Ok(Content::decode_strict(content).or_else(|_| Content::decode_strict(&without_comments()))?.operations)
}

/// Returns the resources of `page`, inherited from the nearest page tree ancestor that has any.
fn find_page_resources(document: &Document, page: ObjectId) -> Option<&Dictionary> {
    let nodes =
        std::iter::successors(document.get_dictionary(page).ok(), |node| get_dictionary(document, node, b"Parent"));
    nodes.take(256).find_map(|node| get_dictionary(document, node, b"Resources"))
}

fn get_dictionary<'d>(document: &'d Document, parent: &'d Dictionary, key: &[u8]) -> Option<&'d Dictionary> {
    parent.get_deref(key, document).and_then(Object::as_dict).ok()
}

struct TextStreamBuilder<'d> {
    document: &'d Document,
    operations: Vec<Operation>,
    fonts: Dictionary,
}

impl<'d> TextStreamBuilder<'d> {
    /// Appends the text operators of `content`. Restores the graphics state even if `q` and `Q` are unbalanced.
    fn append_content(&mut self, content: &[u8], resources: Option<&'d Dictionary>, depth: usize) -> Result<(), Error> {
        let document = self.document;
        let resource = |kind: &[u8], name: &[u8]| get_dictionary(document, resources?, kind)?.get(name).ok();
        let mut saved_states = 1;
        self.push_operation("q", &[]);
        for Operation { operator, operands } in parse_operations(content)? {
            match (operator.as_str(), operands.as_slice()) {
                ("Tf", [Object::Name(name), size]) => {
                    if let Some(font) = resource(b"Font", name) {
                        // Font names are scoped to a page or form, so assign a globally unique name.
                        let name = match font {
                            Object::Reference((number, _)) => format!("object{number}"),
                            _ => format!("inline{font:p}"),
                        };
                        self.fonts.set(name.clone(), font.clone());
                        self.push_operation("Tf", &[Object::Name(name.into()), size.clone()]);
                    }
                }
                ("q", _) => {
                    saved_states += 1;
                    self.push_operation("q", &[]);
                }
                ("Q", _) if saved_states > 1 => {
                    saved_states -= 1;
                    self.push_operation("Q", &[]);
                }
                ("'" | "\"", [spacing @ .., text]) => {
                    for (operator, value) in ["Tw", "Tc"].into_iter().zip(spacing.chunks(1)) {
                        self.push_operation(operator, value);
                    }
                    self.push_operation("T*", &[]);
                    self.push_operation("Tj", std::slice::from_ref(text));
                }
                ("Do", [Object::Name(name)]) if depth < MAX_FORM_DEPTH => {
                    if let Some(&Object::Reference(id)) = resource(b"XObject", name) {
                        self.append_form(id, resources, depth + 1)?;
                    }
                }
                ("BT" | "ET" | "T*", _)
                | ("Tj" | "TJ" | "Tc" | "Tw" | "Tz" | "TL" | "Ts", [_])
                | ("Td" | "TD", [_, _])
                | ("cm" | "Tm", [_, _, _, _, _, _]) => self.operations.push(Operation { operator, operands }),
                _ => {}
            }
        }
        self.operations.extend(vec![Operation::new("Q", Vec::new()); saved_states]);
        Ok(())
    }

    fn append_form(&mut self, id: ObjectId, inherited: Option<&'d Dictionary>, depth: usize) -> Result<(), Error> {
        let is_form =
            |stream: &&Stream| stream.dict.get(b"Subtype").and_then(Object::as_name).is_ok_and(|name| name == b"Form");
        let Some(form) = self.document.get_object(id).and_then(Object::as_stream).ok().filter(is_form) else {
            return Ok(());
        };
        self.push_operation("q", &[]);
        if let Ok(matrix @ [_, _, _, _, _, _]) = form.dict.get(b"Matrix").and_then(Object::as_array).map(Vec::as_slice)
        {
            self.push_operation("cm", matrix);
        }
        let resources = get_dictionary(self.document, &form.dict, b"Resources").or(inherited);
        self.append_content(&form.get_plain_content()?, resources, depth)?;
        self.push_operation("Q", &[]);
        Ok(())
    }

    fn push_operation(&mut self, operator: &str, operands: &[Object]) {
        self.operations.push(Operation::new(operator, operands.to_vec()));
    }
}
