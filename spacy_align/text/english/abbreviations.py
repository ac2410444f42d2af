"""Symbols, units and short forms that neither spelling nor WordNet connects with their words."""

_GROUPS = """
% percent pct, $ dollar usd us$, £ pound gbp lb lbs, € euro eur, ¥ yen, & and, # number, + plus,
km kilometer kilometre, cm centimeter centimetre, mm millimeter millimetre, kg kilogram kilo,
m meter metre million mn mln, bn billion bln, ft foot, mi mile, oz ounce, hr hour, min minute,
sec second, yr year, ° degree, jan january, feb february, mar march, apr april, jun june, jul july,
aug august, sep sept september, oct october, nov november, dec december, mon monday,
tue tues tuesday, wed wednesday, thu thur thurs thursday, fri friday, sat saturday, mr mister,
dr doctor, prof professor, gov governor, sen senator, rep representative, gen general,
lt lieutenant, col colonel, sgt sergeant, capt captain, rev reverend, st saint street, mt mount,
ave avenue, rd road, co company, corp corporation, inc incorporated, ltd limited, dept department,
govt government, univ university, vs versus, approx approximately, jr junior, sr senior
"""

# The same number, from 1, for the bare words of one group
ABBREVIATIONS = {
    word: number for number, group in enumerate(_GROUPS.split(","), 1) for word in group.split()
}
