//! Items as C source.

use super::{Header, Item, Member};

const LINE_WIDTH: usize = 100;

pub(super) struct Writer<'a> {
    /// The names of the callbacks, which are pointers in Rust and function types in C.
    pub callbacks: &'a [&'a str],
}

impl Writer<'_> {
    pub fn header(&self, header: &Header) -> String {
        let items = |lists: &'static [&'static [Item]]| lists.iter().copied().flatten();
        let mut parts = vec![
            format!(
                "// {}\n//\n// Part of Throng, and generated from its source.\n",
                header.summary
            ),
            "#pragma once\n".into(),
            header.includes.iter().map(|it| format!("#include {it}\n")).collect(),
            header.prologue.into(),
            items(header.structs).map(|it| format!("typedef struct {0} {0};\n", it.name)).collect(),
        ];
        parts.extend(items(header.enums).map(enumeration));
        parts.extend(items(header.callbacks).map(|it| self.function("typedef", it)));
        parts.extend(items(header.structs).map(|it| self.structure(it)));
        for (title, lists) in header.functions {
            parts.push(format!("// ---- {title} ----\n"));
            parts.extend(items(lists).map(|it| self.function("B2_API", it)));
        }
        parts.push(header.epilogue.into());
        parts.retain(|it| !it.is_empty());
        parts.join("\n")
    }

    fn structure(&self, item: &Item) -> String {
        let field = |it: &Member| format!("{}    {};\n", doc(it.doc, "    "), self.variable(it));
        let fields: String = item.members.iter().map(field).collect();
        format!("{}struct {}\n{{\n{fields}}};\n", doc(item.doc, ""), item.name)
    }

    fn function(&self, keyword: &str, item: &Item) -> String {
        let start = format!("{keyword} {} {}(", self.c_type(item.output), item.name);
        let parameters: Vec<_> = item.members.iter().map(|it| self.variable(it)).collect();
        let list = match parameters.join(", ") {
            list if list.is_empty() => "void".into(),
            list if start.len() + list.len() + 2 <= LINE_WIDTH => list,
            _ => format!("\n    {}", parameters.join(",\n    ")),
        };
        format!("{}{start}{list});\n", doc(item.doc, ""))
    }

    fn variable(&self, member: &Member) -> String {
        let name = member.name.trim_start_matches("r#").trim_start_matches('_');
        match member.text.trim_matches(['[', ']']).split_once(';') {
            Some((element, len)) => format!("{} {name}[{}]", self.c_type(element), len.trim()),
            None => format!("{} {name}", self.c_type(member.text)),
        }
    }

    fn c_type(&self, rust: &str) -> String {
        const TO_CHANGE: [&str; 6] =
            ["*mut", "&mut", "Option<&mut", "Option<Box<", "Out<", "InOut<"];
        const TO_READ: [&str; 5] = ["*const", "&", "Option<&", "Def<", "In<"];
        let rust: String = rust.split_whitespace().collect();
        let pointee = |prefixes: &[&str]| {
            let rest = prefixes.iter().find_map(|it| rust.strip_prefix(it))?;
            Some(self.c_type(rest.trim_end_matches('>')))
        };
        if let Some(target) = pointee(&TO_CHANGE) {
            return format!("{target}*");
        }
        if let Some(target) = pointee(&TO_READ) {
            return format!("const {target}*");
        }
        match rust.as_str() {
            "" | "c_void" => "void".into(),
            "c_char" => "char".into(),
            "f32" => "float".into(),
            "i32" | "NewProxy" => "int".into(),
            "u8" | "u16" | "u32" | "u64" => format!("uint{}_t", &rust[1..]),
            "Opaque" => "void*".into(),
            "Text" => "const char*".into(),
            "b2TreeNode" => "struct b2TreeNode".into(),
            name if self.callbacks.contains(&name) => format!("{name}*"),
            _ => rust,
        }
    }
}

fn enumeration(item: &Item) -> String {
    let case = |it: &Member| format!("{}    {} = {},\n", doc(it.doc, "    "), it.name, it.text);
    let cases: String = item.members.iter().map(case).collect();
    format!("{}typedef enum {1}\n{{\n{cases}}} {1};\n", doc(item.doc, ""), item.name)
}

fn doc(lines: &[&str], indent: &str) -> String {
    lines.iter().map(|line| format!("{indent}///{line}\n")).collect()
}
