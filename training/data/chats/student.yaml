# Invented, and both written and labelled by a language model.
language: english
sessions:
  205:
    - user a1: "buenas! soy Nerea, estoy en tercero de Biología en Granada aunque soy de Gijón"
    - assistant: "¡Hola, Nerea! ¿En qué te ayudo?"
    - user a2: "curro viernes y sábados en una cafetería, La Tertulia, a 8,50 la hora, y no llego a fin de mes"
    - user a3: "pago 290 por una habitación en el Realejo, con Marta y un italiano que no friega"
    - assistant a4: |
        Llegar a fin de mes estudiando y trabajando solo dos días es complicado, así que vamos a montar un presupuesto sencillo.

        **Cómo repartir el dinero**
        1. **Primero lo fijo.** El día que cobres, aparta alquiler, luz y móvil en una cuenta sin tarjeta.
        2. **Comida.** Ponte un tope de 35 euros por semana y haz una sola compra, con lista.
        3. **Ocio.** Saca 15 euros en efectivo cada lunes; cuando se acaben, se acabó.
        4. **Colchón.** Guarda 20 al mes hasta juntar 300 para imprevistos.

        **Dónde se ahorra de verdad**

        Cocinar el domingo para cuatro días evita casi todas las comidas fuera. Los manuales pídelos por préstamo interbibliotecario en vez de comprarlos. Revisa también las suscripciones, porque tres pequeñas suman una semana de supermercado.

        **Ingresos**

        Solicita la beca general del Ministerio aunque creas que no te toca, ya que incluye una cuantía por residir fuera de casa. Las clases particulares a alumnos de bachillerato se pagan bastante mejor que la hostelería.

        Durante el primer mes apunta cada gasto sin intentar cambiar nada. Lo normal es descubrir que el dinero se va en cosas de dos o tres euros, y no en las grandes. Evita pagar a plazos, por pequeña que parezca la cuota.

        ¡Espero que te sirva! Si quieres, te lo preparo en una tabla.
    - user: "graciasss"
  190:
    - user b1: "búscame cómo subir a casa para el cumple de mi abuela Covadonga, cumple 90"
    - assistant: "Lo más barato es el autobús nocturno. ¿Te vale?"
    - user b2: "ni de broma, en bus me mareo muchísimo si es más de una hora. y siempre ventanilla porfa"
    - tool b3: {name: reservar_tren, arguments: {origen: Granada, destino: Gijón}, result: '{"localizador": "RN4K7P", "trayecto": "Granada-Gijón", "transbordo": "Madrid, 95 minutos", "coche": 6, "plaza": "11A", "precio_eur": 71.40}'}
    - assistant: "Reservado en tren, con ventanilla."
    - user b4: "genial. a ella le chiflan las hortensias y ya casi no ve, así que nada de libros de regalo"
    - assistant: "Una planta es buena idea, entonces."
  174:
    - user c1: "he suspendido Genética con un 3,8. me leo los apuntes mil veces y nada, cómo estudio para la recuperación?"
    - assistant c2: |
        Siento lo del suspenso. Preparar la recuperación de Genética pide un cambio de método más que echarle más horas, y te cuento cómo lo haría.

        **Deja de releer**

        Releer da sensación de saber, pero no entrena lo que te piden. Cierra los apuntes, escribe en un folio todo lo que recuerdes y corrige después en otro color.

        **Plan de cuatro semanas**
        1. Primera semana: cruces mendelianos y árboles genealógicos.
        2. Segunda semana: ligamiento y mapas de tres puntos.
        3. Tercera semana: poblaciones y equilibrio de Hardy-Weinberg.
        4. Última semana: exámenes de otros años con cronómetro.

        **Cada día**
        - Dedica dos tercios del tiempo a problemas y solo uno a teoría.
        - Lleva un cuaderno de errores, con el motivo de cada fallo en una línea.
        - Repasa quince minutos de tarjetas en Anki, solo para definiciones.

        **Ve a la revisión**

        Pide ver tu examen y fíjate en si perdiste puntos por planteamiento o por cálculo. Son problemas distintos y se arreglan de forma distinta. Lleva a tutoría dos ejercicios intentados, porque así te explicarán justo el paso en el que te atascas.

        Por último, no recortes sueño la víspera: una noche en blanco se nota mucho en un examen de razonar. Deja también una tarde libre a la semana.

        ¡Mucho ánimo, que un 3,8 se remonta! Avísame si quieres ejercicios.
    - user c3: "vale. yo rindo de noche, antes de las 10 de la mañana no soy persona"
    - user c4: "Marta sacó un 9 sin estudiar, la odio jajaja"
    - assistant: "¡Siempre hay alguien así!"
  160:
    - user d1: "por fin sé por qué me dolía la tripa siempre: soy celíaca, confirmado con biopsia"
    - assistant: "Vaya, al menos ya tienes respuesta. ¿Cómo lo llevas?"
    - user d2: "fatal, rodeada de cruasanes en el curro. mi hermano Pelayo es intolerante a la lactosa y dice que es lo mismo"
    - assistant: "No lo es: en tu caso importan incluso las trazas."
    - user: "el arroz tiene gluten?"
    - assistant: "No, el arroz no tiene."
  143:
    - user e1: "UN 7,5 EN LA RECUPERACIÓN, me voy a Lisboa con Iván (mi novio) a celebrarlo"
    - tool e2: {name: reservar_vuelo, arguments: {origen: AGP, destino: LIS, pasajeros: 2}, result: '{"localizador": "TP8X2M", "ruta": "Málaga-Lisboa", "vuelo": "TP1137", "salida": "13:25", "total_eur": 156.80}'}
    - user e3: "y un hostal, pero con habitación privada, en las compartidas no pego ojo"
    - tool e4: {name: reservar_alojamiento, arguments: {ciudad: Lisboa, noches: 3}, result: "Reserva HB-20931 confirmada. Casa Andorinha, barrio de Graça, doble privada, 3 noches, 138 EUR. Tasa turística aparte."}
    - user: "qué vemos en tres días?"
    - assistant e5: |
        ¡Enhorabuena por ese 7,5! Tres días en Lisboa dan para mucho, incluso con presupuesto de estudiante. Aquí va mi propuesta.

        **Día 1: la ciudad vieja**

        Empezad en el mirador de Senhora do Monte y bajad andando por Alfama hasta la catedral. Si es martes o sábado, pasad por la Feira da Ladra, el rastro de la ciudad.

        **Día 2: Belém y el río**

        Visitad el claustro de los Jerónimos a la hora de comer, cuando baja la cola. Al atardecer, cruzad en ferri a Cacilhas para tener la mejor vista por menos de dos euros.

        **Día 3: Sintra**

        Se llega en cuarenta minutos en tren desde Rossio. Si solo pagáis una entrada, que sea la Quinta da Regaleira, por su pozo y sus jardines.

        **Para comer sin gluten**

        La frase que necesitas es «sou celíaca, tem glúten?». Las sardinas a la brasa y el arroz de marisco suelen ser opciones seguras, aunque conviene preguntar siempre. Los pasteles de nata llevan trigo, por desgracia.

        **Trampas para turistas**

        El pan y las aceitunas que dejan en la mesa se cobran si los tocáis. El ascensor de Santa Justa no merece la espera, porque arriba se llega gratis por el Carmo. Llevad calzado con buena suela, que el empedrado resbala muchísimo.

        ¡Que lo disfrutéis! Dime si quieres que ajuste algo.
    - user: "qué buena pinta"
  135:
    - user: "en Portugal es una hora menos, no?"
    - assistant: "Sí, una menos que en la España peninsular."
    - user u1: "apunta que Marta me ha prestado 60 euros para el viaje, que luego se me olvida"
    - assistant: "Apuntado."
    - user: "gracias majo"
  128:
    - user f1: "Lisboa preciosa pero el vuelo de vuelta salió con cuatro horas de retraso, se puede reclamar?"
    - tool f2: {name: reclamar, arguments: {localizador: TP8X2M}, result: '{"expediente": "RC-55018", "reserva": "TP8X2M", "retraso_min": 247, "estado": "en estudio"}'}
    - assistant: "Sí, ya está presentada la reclamación."
    - user f3: "encima me cobraron 45 pavos por la maleta, a partir de ahora viajo solo con mochila"
    - assistant: "Lo tendré en cuenta al buscar tarifas."
  115:
    - user g1: "he colgado el delantal!! empiezo de monitora en el Parque de las Ciencias, martes y jueves por la tarde, 11 euros la hora"
    - assistant: "¡Qué bien, y encima de lo tuyo!"
    - user g2: "mi jefa se llama Amparo, es maja pero odia los audios y los mensajes largos, y los cambios de turno los quiere con dos semanas"
    - assistant: "Bueno saberlo desde el principio."
    - user: "se sabe algo de la reclamación?"
    - assistant: "Todavía nada."
  102:
    - user h1: "quiero pedir Erasmus para el curso que viene, mi primera opción es Bergen por biología marina. ayúdame con la carta de motivación"
    - assistant h2: |
        ¡Claro que te ayudo con la carta de motivación! Te dejo un borrador y unas notas para hacerlo tuyo.

        Estimados miembros de la comisión:

        Crecí a diez minutos del Cantábrico y aprendí a distinguir las algas antes que los árboles. Tras varios años de Biología tierra adentro, quiero volver al mar con herramientas para entenderlo.

        Solicito la plaza de Bergen por sus asignaturas de ecología marina y sus prácticas en buque oceanográfico, que mi facultad no ofrece. Me interesa en especial el efecto del calentamiento sobre los bosques de laminarias.

        He compaginado toda la carrera con un empleo, lo que me ha enseñado a organizarme. Hoy explico ciencia a escolares, y a mi regreso me gustaría convertir lo aprendido en un taller para ellos.

        Atentamente,
        Nerea

        **Antes de enviarla**
        - No pases de una página.
        - Nombra dos asignaturas concretas con su código, para demostrar que has mirado el plan de estudios.
        - Quita cualquier frase sobre viajar o conocer culturas, porque la escribe todo el mundo.
        - No menciones el suspenso: ya está recuperado y no necesita excusa.

        Léela en voz alta y cambia lo que no suene a ti. Si puedes, pide a alguien que no te conozca mucho que te diga qué recuerda después de leerla.

        ¡Mucha suerte! Puedo traducirla al inglés cuando quieras.
    - user h3: "me encanta. de inglés tengo el B2, saqué 172 en el First"
    - assistant: "Con eso cumples el requisito habitual."
  90:
    - user: "se sabe algo de la reclamación?"
    - tool i1: {name: consultar_expediente, arguments: {id: RC-55018}, result: "RC-55018 resuelto a favor. Compensación: 250 EUR por pasajero. Abono en la cuenta terminada en 0917."}
    - assistant: "¡Sí, te han dado la razón!"
    - user i2: "toma ya!! va directo a un portátil, que el mío se apaga solo"
    - user i3: "y sácame un tren a Sevilla para el concierto de Rigoberta Bandini, duermo donde mi prima Llara"
    - tool i4: {name: reservar_tren, arguments: {origen: Granada, destino: Sevilla}, result: '{"localizador": "RN7K4P", "trayecto": "Granada-Sevilla", "salida": "15:40", "plaza": "4A", "precio_eur": 38.20}'}
  83:
    - user v1: "el concierto brutal, me quedé afónica. y ya estoy en paz con mi compi, le hice el bizum"
    - assistant: "¡Qué bien! Deuda saldada."
    - user v2: "Llara perdió su tren a Cádiz y tuvo que pagar otro, menos mal que yo llegué al mío"
    - user: "la cerveza sin alcohol tiene gluten?"
    - assistant: "Normalmente sí, salvo que la etiqueta diga lo contrario."
  77:
    - user j1: "lo he dejado con Iván. no quiero hablar del tema ni que me lo nombres"
    - assistant: "Entendido. Lo siento mucho."
    - user j2: "me he apuntado a escalada para no pensar, los miércoles en el rocódromo"
    - assistant: "Va muy bien para despejar la cabeza."
    - user: "dime una peli tonta"
    - assistant j3: "Prueba con «Aterriza como puedas»: cero drama."
  64:
    - user k1: "tengo tutor de TFG, el profesor Olmedo. va de microplásticos en mejillones de Motril"
    - user k2: "lo quiere todo en APA 7, gráficas en R y que le trate de usted. cómo planteo el muestreo?"
    - assistant k3: |
        ¡Qué buen tema! Plantear bien el muestreo es la mitad de un TFG sobre microplásticos, así que vamos por partes.

        **Diseño**
        - Elige tres puntos con distinta presión humana: el puerto, una playa urbana y una cala alejada.
        - Recoge treinta ejemplares por punto, todos de entre cuatro y seis centímetros.
        - Hazlo todo en la misma semana, para que un temporal no te falsee la comparación.

        **En el laboratorio**
        1. Congela las muestras envueltas en aluminio, nunca en bolsas.
        2. Digiere el tejido con hidróxido de potasio al 10 % a 40 grados, siguiendo el protocolo de seguridad del departamento.
        3. Filtra sobre fibra de vidrio y cuenta con lupa, anotando forma y color.

        **Contaminación**

        Es lo primero que te preguntará el tribunal. Usa bata de algodón y deja el forro polar en casa, porque suelta fibras. Procesa un blanco sin tejido con cada tanda y resta lo que aparezca.

        **Análisis**

        Expresa los resultados en partículas por gramo de peso húmedo. Al ser recuentos muy dispersos, un modelo binomial negativo encaja mejor que un ANOVA.

        Antes de recoger nada, pregunta qué permiso necesitas de la Junta, ya que puede tardar semanas. Una prueba piloto con cinco individuos te ahorrará disgustos.

        Espero que te oriente. ¡Cuéntame qué opina tu tutor!
    - user k4: "haré 20 por punto que si no no acabo nunca"
    - assistant: "Es razonable; justifícalo en la memoria."
  51:
    - user l1: "salieron las listas: Noruega nada, me han dado Gante. al principio lloré pero ya me hace ilusión"
    - assistant: "¡Gante tiene muy buen grupo de biología marina!"
    - user l2: "a Marta le ha tocado Bolonia"
    - user l3: "resérvame algo para ir a ver residencias, un finde"
    - tool l4: {name: reservar_vuelo, arguments: {origen: AGP, destino: BRU}, result: '{"localizador": "VY3H9D", "ruta": "Málaga-Bruselas", "salida": "12:10", "equipaje": "un bulto de 40x30x20 cm", "total_eur": 94.00}'}
    - tool l5: {name: reservar_alojamiento, arguments: {ciudad: Gante, noches: 2}, result: "Reserva HB-20391 confirmada. Pensión De Reiger, individual, 2 noches, 104 EUR. Cancelación gratuita hasta 48 horas antes."}
    - assistant: "Listo, vuelo y pensión."
  40:
    - user m1: "el casero vende el piso, así que me he mudado al Zaidín con dos enfermeras, 245 con gastos"
    - assistant: "Menudo trajín, pero sales ganando."
    - user m2: "lo malo es que no hay horno, solo dos fuegos y un micro"
    - user m3: "ah y retrasa lo de Bélgica una semana que me han puesto prácticas"
    - tool m4: {name: cambiar_reserva, arguments: {ids: [VY3H9D, HB-20391]}, result: "VY3H9D modificado: nueva salida a las 16:45, penalización de 35 EUR. HB-20391 trasladada sin coste."}
    - assistant: "Cambiado todo."
  29:
    - user n1: "mañana vuelo. qué miro en las residencias para que no me timen?"
    - assistant n2: |
        Haces bien en pensarlo antes de ir. Para que no te timen al buscar alojamiento en Gante, esto es lo que yo miraría.

        **Señales de estafa**
        - Nunca pagues nada sin haber visto la habitación por dentro.
        - Desconfía del dueño que vive en el extranjero y promete mandar las llaves por correo.
        - Busca las fotos del anuncio en internet por si son de otro piso.

        **El contrato**
        1. Pregunta si dura diez o doce meses, y si puedes subarrendar en verano.
        2. La fianza no debería superar dos mensualidades.
        3. Aclara si la calefacción es cuota fija o un anticipo que luego se regulariza.
        4. Exige un inventario de entrada firmado y con fotos.

        **Durante la visita**

        Mira detrás del armario por si hay moho y abre la ducha para comprobar la presión. Pregunta cuánta gente comparte cocina y si tendrás un armario cerrado, algo importante para evitar la contaminación cruzada. Comprueba que haya un sitio cubierto para la bici, porque la usarás a diario.

        Allí una habitación de estudiante se llama «kot», y con esa palabra encontrarás muchos más anuncios. Si puedes, habla un momento a solas con alguien que ya viva en el edificio y pregúntale cuánto tardan en arreglar las averías.

        ¡Buen viaje! Si te dan un contrato, lo revisamos.
    - user: "eres un sol"
    - assistant: "¡A por ello!"
  21:
    - user o1: "decidido, me quedo con la residencia Upkot, 480 al mes con cocina propia"
    - assistant: "La cocina propia te dará mucha tranquilidad."
    - user o2: "y me he comprado un ThinkPad reacondicionado por 310, va como un tiro"
    - user: "cómo se dice gracias en neerlandés"
    - assistant: "Se dice «dank je wel»."
  14:
    - user q1: "me he hecho un esguince en el tobillo en el rocódromo, seis semanas sin saltar ni caminatas largas"
    - assistant: "¡Ay! Cuídalo bien."
    - user q2: "ya tengo contados los mejillones: en el puerto sale el triple que en la cala"
    - assistant: "Es un resultado muy claro."
    - user: "ya ves"
  7:
    - user r1: "me han aceptado un póster en el congreso de jóvenes investigadores de Valencia!! necesito tren y cama"
    - tool r2: {name: reservar_tren, arguments: {origen: Granada, destino: Valencia}, result: '{"localizador": "RN4P7K", "trayecto": "Granada-Valencia", "salida": "11:18", "coche": 3, "plaza": "8A", "precio_eur": 62.75}'}
    - tool r3: {name: reservar_alojamiento, arguments: {ciudad: Valencia, noches: 2}, result: "Reserva HB-29031 confirmada. Hostal Russafa Sol, individual con ascensor, 76 EUR. Código del portal: 7730. Entrada desde las 15:00."}
    - assistant: "¡Enhorabuena! Ya tienes las dos cosas."
    - user r4: "el departamento me devuelve hasta 120 si guardo las facturas"
    - assistant: "Pues guárdalas bien."
  1:
    - user s1: "Amparo me ha pasado a los domingos por la mañana, en el mariposario, y dejo las tardes"
    - assistant: "¿Te viene bien?"
    - user s2: "sí aunque me toque madrugar. mira cuánto cuesta volar a Asturias en Semana Santa, sin reservar"
    - tool s3: {name: buscar_vuelos, arguments: {origen: GRX, destino: OVD}, result: "Volotea, directo, sale 14:05, 58 EUR\nIberia, vía Madrid, sale 07:10, 131 EUR"}
    - assistant: "Hay uno directo bastante bien de precio."
    - user s4: "me espero a cobrar el día 5"
questions:
  - [lookup, "de qué va mi trabajo de fin de grado?", k1]
  - [lookup, "nota del First", h3]
  - [lookup, "cuál era la flor favorita de mi abuela?", b4]
  - [lookup, "qué ordenador me pillé al final?", o2]
  - [lookup, "a dónde se va Marta de Erasmus?", l2]
  - [lookup, "cuánto me cubre la uni del congreso?", r4]
  - [lookup, "What's my hometown?", a1]
  - [lookup, "cuántos ejemplares decidí coger en cada sitio?", k4]
  - [lookup, "alquiler en Bélgica", o1]
  - [changed, "dónde trabajo?", g1, a2, s1]
  - [changed, "cuánto pago de alquiler en Granada?", m1, a3]
  - [changed, "en qué ciudad voy a estudiar el año que viene?", l1, h1]
  - [changed, "tengo pareja?", j1, e1]
  - [changed, "le debo dinero a Marta?", v1, u1]
  - [changed, "qué días curro?", s1, g1]
  - [changed, "Did I pass genetics?", e1, c1]
  - [changed, "a qué hora salía mi avión a Bruselas?", "m4: nueva salida a las 16:45", "l4: 12:10"]
  - [assistant, "qué límite me pusiste para el súper?", "a4: un tope de 35 euros por semana"]
  - [assistant, "cómo era el calendario de repaso que me hiciste?", "c2: cruces mendelianos y árboles genealógicos", "c2: ligamiento y mapas de tres puntos", "c2: poblaciones y equilibrio de Hardy-Weinberg", "c2: exámenes de otros años con cronómetro"]
  - [assistant, "una amiga va a Sintra, qué me dijiste que merecía pagar?", "e5: que sea la Quinta da Regaleira"]
  - [assistant, "cómo empezaba la carta que me escribiste?", "h2: Crecí a diez minutos del Cantábrico"]
  - [assistant, "qué estadística me recomendaste para mis datos?", "k3: un modelo binomial negativo encaja mejor"]
  - [assistant, "What did you tell me to check in a rental contract?", "n2: si dura diez o doce meses", "n2: no debería superar dos mensualidades", "n2: si la calefacción es cuota fija", "n2: un inventario de entrada firmado"]
  - [assistant, "qué me dijiste para no ensuciar las muestras?", "k3: Usa bata de algodón", "k3: Procesa un blanco sin tejido", "k3: envueltas en aluminio, nunca en bolsas"]
  - [assistant, "cuál era la comedia que me sugeriste?", j3]
  - [several, "qué viajes en tren me has reservado?", "b3: Granada-Gijón", "i4: Granada-Sevilla", "r2: Granada-Valencia"]
  - [several, "cuánto llevo gastado en alojamientos de viaje?", "e4: 3 noches, 138 EUR", "l5: 2 noches, 104 EUR", "r3: individual con ascensor, 76 EUR"]
  - [several, "de qué familiares te he hablado?", b1, d2, i3]
  - [several, "qué problemas de salud he tenido este año?", d1, q1]
  - [several, "Which foreign cities did you book flights to for me?", "e2: Málaga-Lisboa", "l4: Málaga-Bruselas"]
  - [summary, "resúmeme todo el proceso del Erasmus", h1, l1, l3, m3, o1]
  - [summary, "cómo fue lo del avión retrasado, de principio a fin?", f1, "f2: RC-55018", "i1: resuelto a favor", "i1: 250 EUR por pasajero"]
  - [summary, "cómo ha ido avanzando mi investigación?", k1, k4, q2, r1]
  - [date, "qué te conté ayer?", s1, s2, s4]
  - [date, "qué reservamos la semana pasada?", r1, "r2: Granada-Valencia", "r3: Hostal Russafa Sol"]
  - [date, "qué me pasó hace dos semanas?", q1, q2]
  - [date, "What did I decide three weeks ago?", o1]
  - [identifier, "RN7K4P", "i4: RN7K4P"]
  - [identifier, "de qué es el localizador RN4K7P?", "b3: RN4K7P"]
  - [identifier, "HB-20391", "l5: Reserva HB-20391 confirmada", "m4: HB-20391 trasladada sin coste"]
  - [identifier, "me ha llegado un correo sobre RC-55018, qué era?", "f2: RC-55018", "i1: RC-55018 resuelto a favor"]
  - [identifier, "What was booking TP8X2M?", "e2: TP8X2M", "f2: TP8X2M"]
  - [tool, "qué número marco para entrar al hostal de Valencia?", "r3: Código del portal: 7730"]
  - [tool, "en qué vagón y asiento voy al congreso?", "r2: 8A"]
  - [tool, "cuánto me indemnizó la aerolínea?", "i1: 250 EUR por pasajero"]
  - [tool, "cómo se llamaba el sitio donde dormí en Portugal?", "e4: Casa Andorinha, barrio de Graça"]
  - [tool, "qué me clavaron por mover las fechas?", "m4: penalización de 35 EUR"]
  - [tool, "Which airline had the cheap nonstop home for Easter?", "s3: Volotea, directo, sale 14:05"]
  - [help, "dame ideas de cenas para esta semana", d1, m2]
  - [help, "organízame una escapada a Barcelona, transporte y dónde dormir", b2, e3, f3, c3, s1, q1]
  - [help, "escríbele a Amparo que necesito librar un día", g2, s1]
  - [help, "redacta un correo a Olmedo para enseñarle lo que me ha salido", k1, k2, q2]
  - [help, "qué deporte puedo hacer este finde?", q1, j2]
  - [help, "qué le llevo a mi abuela cuando suba?", b4, b1]
  - [help, "hazme un horario de estudio para los finales", c3, s1]
  - [help, "viene Pelayo a comer, qué preparo?", d2, d1, m2]
unrelated:
  - "en qué año fue el terremoto de Lisboa?"
  - "cómo se pela una granada sin mancharse?"
  - "cuál es el tren más rápido del mundo?"
  - "quién nació antes, Mendel o Darwin?"
  - "quién fue Erasmo de Róterdam?"
  - "se escribe sino o si no?"
  - "madre mía qué frío hace hoy"
  - "cómo junto dos PDF?"
  - "explícame el fuera de juego"
  - "What does 'break a leg' mean?"
  - "holaaa"
  - "vale, mil gracias"
  - "hasta mañana!"
  - "capital de Nueva Zelanda"
  - "cuánto es el 21% de 340?"
  - "cuéntame un chiste malo"
  - "quién pintó Las meninas?"
  - "pasa 5 millas a kilómetros"
  - "How far away is the Moon?"
  - "una palabra que rime con almendra"
  - "cómo se llaman mis compañeras enfermeras?"
  - "qué nota saqué en Bioquímica?"
  - "cuántos años tiene mi hermano?"
  - "qué número de pies de gato uso?"
  - "cuál es mi número de socia de Renfe?"
  - "cuándo me caduca el DNI?"
  - "en qué trabaja mi madre?"
  - "qué tatuaje llevo?"
  - "de qué compañía es mi tarifa de móvil?"
  - "When did I get my driving licence?"
