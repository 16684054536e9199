//! Inference of a column's role from its name.

/// The role that a name suggests. The column's values may override it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum NameHint {
    /// A class label with its rank. Rank 0 is the most certain.
    Label(u8),
    Id,
    /// An id if no value repeats, such as `row` or `sample`.
    MaybeId,
    /// Digits that measure nothing, such as a postcode.
    Code,
    Position,
    /// A quantity, even if its values resemble ids.
    Measure,
    None,
}

impl NameHint {
    /// Whether the column may identify or classify the rows instead of measuring them.
    pub fn is_metadata(self) -> bool {
        !matches!(self, Self::Measure | Self::None)
    }
}

/// Whether `token` is an entry of the space-separated `list`.
pub fn is_in_list(token: &str, list: &str) -> bool {
    list.split(' ').any(|entry| entry == token)
}

/// Splits `name` into lower-case tokens at punctuation, digits and capitals: `PassengerID_2` gives passenger, id, 2.
pub fn tokenise_name(name: &str) -> Vec<String> {
    let mut tokens = Vec::<String>::new();
    let mut previous = ' ';
    for character in name.chars() {
        if character.is_alphanumeric() {
            let continues_token = previous.is_alphanumeric()
                && previous.is_ascii_digit() == character.is_ascii_digit()
                && !(previous.is_ascii_lowercase() && character.is_ascii_uppercase());
            match tokens.last_mut() {
                Some(token) if continues_token => token.push(character.to_ascii_lowercase()),
                _ => tokens.push(character.to_ascii_lowercase().into()),
            }
        }
        previous = character;
    }
    tokens
}

/// Returns the alphanumeric characters of `name` in lower case.
pub fn normalise_name(name: &str) -> String {
    tokenise_name(name).concat()
}

pub fn classify_name(name: &str) -> NameHint {
    const CERTAIN_LABELS: &str =
        "label labels class classes cls species target truth groundtruth gt ytrue klasse classe clase etiqueta";
    const LIKELY_LABELS: &str = "category group type digit cultivar variety diagnosis outcome party community club \
                                 faction gruppe groupe grupo kategorie";
    const ENTITIES: &str = "row sample subject patient participant case record obs observation item customer user \
                            student serial node vertex point cell image seq";
    const ID_SUFFIXES: &str = "id idx index no nr num number code key name";
    const CODES: &str =
        "zip zipcode postcode postalcode phone phonenumber timestamp date outlierscore isoutlier outlier";
    const MEASURES: &str = "price cost amount income salary age weight height score count";

    // A survey question may end in any keyword.
    if name.ends_with('?') {
        return NameHint::None;
    }
    let tokens = tokenise_name(name);
    let normalised = tokens.concat();
    let first_token = tokens.first().map_or("", String::as_str);
    let last_token = tokens.last().map_or("", String::as_str);
    // The stem of `class_id` is `class`, and that of `sampleno` is `sample`.
    let mut suffixes = ID_SUFFIXES.split(' ').chain(["input"]);
    let stem = suffixes.find_map(|suffix| normalised.strip_suffix(suffix)).unwrap_or(&normalised);
    let is_count =
        is_in_list(first_token, "n num number count per") || tokens.iter().any(|token| token == "per" || token == "to");
    let matches_list = |list| is_in_list(stem, list) || (is_in_list(last_token, list) && !is_count);
    let axis_stem = normalised.strip_suffix(['x', 'y', '0', '1', '2']);

    if is_in_list(stem, CERTAIN_LABELS) {
        NameHint::Label(0)
    } else if matches_list(CERTAIN_LABELS) || matches_list(LIKELY_LABELS) {
        NameHint::Label(1)
    } else if matches_list("cluster") {
        NameHint::Label(2)
    } else if is_in_list(last_token, "id ids uuid guid")
        || first_token == "id"
        || first_token == "unnamed"
        || is_in_list(&normalised, "index idx level0 rownames indexlevel0")
        || (is_in_list(stem, ENTITIES) && stem != normalised)
    {
        NameHint::Id
    } else if is_in_list(&normalised, ENTITIES)
        || is_in_list(&normalised, ID_SUFFIXES)
        || is_in_list(last_token, "no nr num number key name account acct")
        || name == "#"
    {
        NameHint::MaybeId
    } else if is_in_list(&normalised, CODES) {
        NameHint::Code
    } else if axis_stem.is_some_and(|stem| is_in_list(stem, "layout umap tsne")) {
        NameHint::Position
    } else if tokens.iter().any(|token| is_in_list(token, MEASURES)) {
        NameHint::Measure
    } else {
        NameHint::None
    }
}

/// Returns the indices of the source and target columns. `is_edge_list` means that the rows are known to be edges,
/// which admits ambiguous names.
pub fn find_endpoint_columns(names: &[String], is_edge_list: bool) -> Option<[usize; 2]> {
    const UNAMBIGUOUS_PAIRS: &str = "source,target source,destination source,dest from,to src,dst src,dest src,tgt \
                                     src,trg origin,destination origin,dest sender,receiver sender,recipient \
                                     node1,node2 nodea,nodeb vertex1,vertex2 protein1,protein2 gene1,gene2";
    const AMBIGUOUS_PAIRS: &str =
        "u,v i,j id1,id2 head,tail start,end parent,child row,col user1,user2 person1,person2 name1,name2";

    let extract_stem = |name: &String| {
        let name = normalise_name(name);
        let stem = ["nodeid", "node", "id", "name"].iter().find_map(|suffix| name.strip_suffix(suffix));
        stem.unwrap_or(&name).to_string()
    };
    let stems: Vec<String> = names.iter().take(50).map(extract_stem).collect();
    let find_stem = |query: &str| stems.iter().position(|stem| stem == query);
    let pairs = UNAMBIGUOUS_PAIRS.split(' ').chain(AMBIGUOUS_PAIRS.split(' ').filter(|_| is_edge_list));
    pairs
        .filter_map(|pair| pair.split_once(','))
        .find_map(|(source, target)| Some([find_stem(source)?, find_stem(target)?]))
}

pub fn is_weight_name(name: &str) -> bool {
    const WEIGHTS: &str = "weight weights edgeweight w conductance strength similarity affinity value count score \
                           combinedscore gewicht poids peso";
    is_in_list(&normalise_name(name), WEIGHTS)
}

/// Whether `name` denotes an edge attribute that does not increase with the edge's strength, such as a length or time.
pub fn is_non_weight_name(name: &str) -> bool {
    const NON_WEIGHTS: &str = "distance dist length len km kilometres kilometers metres meters mi miles cost price \
                               fare resistance time date year duration delay latency ms sec seconds minutes hours days \
                               pvalue";
    classify_name(name).is_metadata() || tokenise_name(name).iter().any(|token| is_in_list(token, NON_WEIGHTS))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn id_and_label_names_are_classified() {
        for name in ["id", "sample_id", "PassengerId", "CustomerID", "userid", "Unnamed: 0", "Sample No.", "index"] {
            assert_eq!(classify_name(name), NameHint::Id, "{name}");
        }
        for name in ["Class", "class_id", "true label", "cell_type", "cluster", "y_true", "target"] {
            assert!(matches!(classify_name(name), NameHint::Label(_)), "{name}");
        }
    }

    #[test]
    fn measurements_that_contain_keywords_are_not_metadata() {
        for name in ["malic acid", "lipid", "refractive index", "class_size", "target_speed", "price per class", "x0"] {
            assert!(!classify_name(name).is_metadata(), "{name}");
        }
    }
}
