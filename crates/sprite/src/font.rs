//! A stroke font: capitals, digits and punctuation on a grid 4 wide and 6 tall.

/// The height of a capital, in grid units.
pub(crate) const HEIGHT: f32 = 6.0;
/// From one glyph's left edge to the next.
pub(crate) const ADVANCE: f32 = 5.8;
pub(crate) const GLYPH_WIDTH: f32 = 4.0;

/// A glyph's strokes, each a run of grid points. Lower case is drawn as upper case.
pub(crate) fn strokes(rune: char) -> impl Iterator<Item = impl Iterator<Item = (f32, f32)>> {
    let unit = |digit: u8| f32::from(digit - b'0');
    outline(rune)
        .split_whitespace()
        .map(move |stroke| stroke.as_bytes().chunks(2).map(move |xy| (unit(xy[0]), unit(xy[1]))))
}

/// Strokes are separated by spaces, and each pair of digits is an x and a y.
fn outline(rune: char) -> &'static str {
    match rune.to_ascii_uppercase() {
        ' ' => "",
        'A' => "0602204246 0444",
        'B' => "06003041423303 3344453606",
        'C' => "4130100105163645",
        'D' => "00304145360600",
        'E' => "40000646 0333",
        'F' => "400006 0333",
        'G' => "41301001051636454323",
        'H' => "0006 4046 0343",
        'I' => "1030 2026 1636",
        'J' => "4045361605",
        'K' => "0006 401346 0313",
        'L' => "000646",
        'M' => "0600234046",
        'N' => "06004640",
        'O' => "103041453616050110",
        'P' => "06003041423303",
        'Q' => "103041453616050110 2446",
        'R' => "06003041423303 2346",
        'S' => "413010010213334445361605",
        'T' => "0040 2026",
        'U' => "000516364540",
        'V' => "002640",
        'W' => "0016233640",
        'X' => "0046 4006",
        'Y' => "002340 2326",
        'Z' => "00400646",
        '0' => "103041453616050110",
        '1' => "112026 1636",
        '2' => "01103041420646",
        '3' => "01103041423323 334445361605",
        '4' => "36300444",
        '5' => "4000023243453606",
        '6' => "301001051636454433 3303",
        '7' => "004016",
        '8' => "130201103041423313040516364544 4433",
        '9' => "163645413010010213 1343",
        '!' => "2023 2626",
        '"' => "1011 3031",
        '#' => "1016 3036 0242 0444",
        '$' => "4111021333443505 2026",
        '%' => "4006 0101 4545",
        '&' => "46121120313204051626 2644",
        '\'' | '`' => "2021",
        '(' | '{' => "30212536",
        ')' | '}' => "10212516",
        '*' => "2125 0244 4204",
        '+' => "2125 0343",
        ',' => "2517",
        '-' => "1333",
        '.' => "2626",
        '/' => "3016",
        ':' => "2222 2525",
        ';' => "2222 2517",
        '<' => "411345",
        '=' => "0242 0444",
        '>' => "013305",
        '@' => "3616050110304144242242",
        '[' => "30101636",
        '\\' => "1036",
        ']' => "10303616",
        '^' => "122032",
        '_' => "0646",
        '|' => "2026",
        '~' => "03123443",
        _ => "011030414223 2626",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_stroke_is_whole_points_on_the_grid() {
        for rune in (' '..='~').chain(['é']) {
            for stroke in strokes(rune) {
                let points: Vec<_> = stroke.collect();
                let on_grid = points.iter().all(|&(x, y)| x <= GLYPH_WIDTH && y <= HEIGHT + 1.0);
                assert!(points.len() >= 2 && on_grid, "{rune}");
            }
        }
    }
}
